#pragma once

#include "core/read/corpus.h"

namespace kshelf {

struct PageLink {
    enum class Kind { Page, Sample, Web, Broken };

    Kind kind = Kind::Broken;
    Place place;
    std::string description;  ///< The web address, the path, or why it is broken.
    bool lacksAnchor = false; ///< The page is there, but not the spot in it.

    bool operator==(const PageLink&) const = default;
};

struct PageImage {
    std::string mediaType;
    std::string bytes;

    bool operator==(const PageImage&) const = default;
};

/// Why the map leads to a page.
struct PageRoute {
    std::string name;     ///< A topology, a property, or another ground.
    std::string relation; ///< Whether it requires the page or offers it.
    std::string reason;
    bool isTopology = false;
};

/// A file made ready to read. Its HTML names nothing but `link/N` and `image/N`, items of the lists here,
/// so whatever shows it needs neither the disk nor the network.
struct Page {
    std::string path;
    std::string diskPath; ///< Empty if it cannot be opened in an editor.
    std::string title;
    bool readable = false;
    std::string html;
    std::vector<PageLink> links;
    std::vector<PageImage> images;
    std::vector<markdown::Heading> outline;
    std::vector<PageRoute> routes;
    std::vector<Backlink> backlinks;

    /// Whether the two show and lead to the same.
    bool looksLike(const Page& other) const;
};

/// A page, a source file, an image or a folder. What cannot be read gives a page that says why.
Page pageAt(const Corpus& corpus, const std::string& path);

} // namespace kshelf
