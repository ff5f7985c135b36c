#include "release/markdown_page.hpp"

#include <cmark-gfm-core-extensions.h>
#include <fmt/core.h>

#include <map>
#include <memory>
#include <vector>

namespace warplab {
namespace {

// The handouts are the instructor's own, and may hold HTML.
constexpr int kMarkdownOptions = CMARK_OPT_UNSAFE;

std::vector<cmark_node*> nodes_within(cmark_node* root) {
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(root),
                                                                cmark_iter_free);
  std::vector<cmark_node*> nodes;
  while (const cmark_event_type event = cmark_iter_next(walk.get())) {
    if (event == CMARK_EVENT_DONE) break;
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

std::string text_within(cmark_node* root) {
  std::string text;
  for (cmark_node* node : nodes_within(root)) {
    if (const char* literal = cmark_node_get_literal(node)) text += literal;
  }
  return text;
}

std::string anchor_for(const std::string& heading) {
  std::string anchor;
  for (const unsigned char byte : heading) {
    if (byte == ' ') anchor += '-';
    if (std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte >= 0x80)
      anchor += static_cast<char>(std::tolower(byte));
  }
  return anchor;
}

}  // namespace

MarkdownPage render_markdown(std::string_view text,
                             const std::function<std::string(const std::string&)>& relink) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(kMarkdownOptions), cmark_parser_free);
  for (const char* name : {"table", "strikethrough", "autolink", "tasklist", "tagfilter"})
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parser_finish(parser.get()), cmark_node_free);

  MarkdownPage page;
  std::map<std::string, int> uses;
  for (cmark_node* node : nodes_within(document.get())) {
    if (cmark_node_get_type(node) == CMARK_NODE_LINK)
      cmark_node_set_url(node, relink(cmark_node_get_url(node)).c_str());
    if (cmark_node_get_type(node) != CMARK_NODE_HEADING) continue;
    const std::string heading = text_within(node);
    if (page.title.empty()) page.title = heading;
    std::string anchor = anchor_for(heading);
    if (const int earlier = uses[anchor]++) anchor += fmt::format("-{}", earlier);
    cmark_node* target = cmark_node_new(CMARK_NODE_CUSTOM_INLINE);
    cmark_node_set_on_enter(target, fmt::format("<a id=\"{}\"></a>", anchor).c_str());
    cmark_node_prepend_child(node, target);
  }
  const std::unique_ptr<char, void (*)(void*)> markup(
      cmark_render_html(document.get(), kMarkdownOptions,
                        cmark_parser_get_syntax_extensions(parser.get())),
      std::free);
  page.body = markup.get();
  return page;
}

}  // namespace warplab
