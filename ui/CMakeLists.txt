kshelf_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(kshelf_ui STATIC ${sources})
set_target_properties(kshelf_ui PROPERTIES AUTOMOC ON)
target_link_libraries(kshelf_ui PUBLIC kshelf_core Qt6::Widgets PRIVATE Qt6::Svg)
