kshelf_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(kshelf_ui STATIC ${sources})
set_target_properties(kshelf_ui PROPERTIES AUTOMOC ON)
target_link_libraries(kshelf_ui PUBLIC kshelf_core Qt6::Widgets Qt6::WebEngineWidgets PRIVATE Qt6::Svg)
kshelf_precompile(kshelf_ui <QAction> <QApplication> <QBoxLayout> <QListView> <QPainter> <QPushButton> <QSettings>
    <QTextDocument> <QTimer> <QtEvents>)
kshelf_unite_folders(kshelf_ui)

file(GLOB chinese CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/translations/zh_CN/*.po)
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/zh_CN.qm)
add_custom_command(OUTPUT ${compiled} DEPENDS ${chinese}
    COMMAND Qt6::lconvert -target-language zh_CN -o ${compiled} ${chinese})
qt_add_resources(kshelf_ui translations PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${compiled})
