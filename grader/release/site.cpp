#include "release/site.hpp"

#include <fmt/core.h>

#include "base/markup.hpp"
#include "base/text.hpp"
#include "release/links.hpp"
#include "release/markdown_page.hpp"

namespace warplab::embedded {
extern const std::string_view site_css;
extern const std::string_view site_page_html;
}  // namespace warplab::embedded

namespace warplab {
namespace {

// A browser would download a source file, so each gets a page.
bool is_program(const fs::path& path) { return path.parent_path() == "programs"; }

fs::path page_for(fs::path path) {
  if (path == "programs" || path == "programs/") return "index.html#programs";
  if (is_program(path)) return path += ".html";
  return path.extension() == ".md" ? path.replace_extension(".html") : path;
}

std::string link_in_site(const std::string& target) {
  if (target.find(':') != std::string::npos) return target;
  const size_t anchor = std::min(target.find('#'), target.size());
  return page_for(target.substr(0, anchor)).string() + target.substr(anchor);
}

std::string link_to(const fs::path& target, const std::string& words) {
  return fmt::format("<a href=\"{}\">{}</a>",
                     replace_all(escape_markup(target.string()), "%", "%25"), escape_markup(words));
}

void add_page(FileTree& site, const fs::path& path, const MarkdownPage& page) {
  site[path].bytes =
      fill_template(embedded::site_page_html, {{"title", escape_markup(page.title)},
                                               {"root", path.has_parent_path() ? "../" : ""},
                                               {"body", page.body}});
}

FileTree handout_files(const Kit& kit, const std::vector<Lab>& labs) {
  FileTree files;
  for (auto& [path, file] : learning_files(kit, labs)) {
    if (!is_inside(path, "handouts")) continue;
    const fs::path name = path.lexically_relative("handouts");
    const bool is_text = name.extension() == ".md" || is_program(name);
    files[name].bytes = is_text ? to_plain_utf8(file.bytes) : file.bytes;
  }
  remove_dead_links(files);
  return files;
}

}  // namespace

FileTree handouts_site(const Kit& kit, const std::vector<Lab>& labs) {
  FileTree site = {{"site.css", {std::string(embedded::site_css)}}};
  std::string handouts;
  std::string programs;
  for (const auto& [path, file] : handout_files(kit, labs)) {
    const std::string name = path.filename();
    if (is_program(path)) {
      add_page(site, page_for(path),
               {name, fmt::format("<h1>{}</h1>\n<pre><code>{}</code></pre>\n", escape_markup(name),
                                  escape_markup(file.bytes))});
      programs += "<li>" + link_to(page_for(path), name) + "</li>\n";
    } else if (path.extension() == ".md") {
      MarkdownPage page = render_markdown(file.bytes, link_in_site);
      if (page.title.empty()) page.title = path.stem();
      add_page(site, page_for(path), page);
      handouts += "<li>" + link_to(page_for(path), page.title) + "</li>\n";
    } else {
      site[path] = file;
    }
  }
  add_page(
      site, "index.html",
      {"Handouts",
       fmt::format("<h1>Handouts</h1>\n<ul>\n{}</ul>\n<h2 id=\"programs\">Lesson programs</h2>\n"
                   "<ul>\n{}</ul>\n",
                   handouts, programs)});
  return site;
}

}  // namespace warplab
