// REG_OP declares an operator to the graph compiler. Only the OpDef counts here, so a chain of
// these macros comes to an unused constant.
#pragma once

namespace tilewright::host {

struct GraphDeclaration {
  constexpr GraphDeclaration part() const { return *this; }
};

}  // namespace tilewright::host

#define REG_OP(name)                                               \
  [[maybe_unused]] static constexpr auto tilewright_graph_##name = \
      ::tilewright::host::GraphDeclaration()
#define OP_END_FACTORY_REG(name) part();
#define INPUT(...) part()
#define OPTIONAL_INPUT(...) part()
#define DYNAMIC_INPUT(...) part()
#define OUTPUT(...) part()
#define DYNAMIC_OUTPUT(...) part()
#define ATTR(...) part()
#define REQUIRED_ATTR(...) part()
#define DATATYPE(...) part()
#define GRAPH(...) part()
#define DYNAMIC_GRAPH(...) part()
