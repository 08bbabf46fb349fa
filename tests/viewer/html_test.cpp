#include <gtest/gtest.h>

#include <dapsim/viewer/page/html.hpp>

namespace dapsim {
namespace {

TEST(Html, JsonCannotEndItsScriptOrOpenAComment) {
  EXPECT_EQ(script_safe(R"({"a":"</script><!-- é"})"), R"({"a":"\u003c/script>\u003c!-- é"})");
}

TEST(Html, MarkupAndQuotesBecomeEntities) {
  EXPECT_EQ(html_escaped(R"(<b a="1" c='2'>&lt;)"), "&lt;b a=&quot;1&quot; c=&#39;2&#39;&gt;&amp;lt;");
}

}  // namespace
}  // namespace dapsim
