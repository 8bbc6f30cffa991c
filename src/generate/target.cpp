// Reads the types and chips of a new operator, and refuses what they cannot do.
#include "generate/target.h"

#include <algorithm>

#include "base/error.h"
#include "base/soc.h"
#include "base/text.h"

namespace tilewright::generate {
namespace {

constexpr int64_t kMostRank = 8;
constexpr std::string_view k310B = "ascend310b";
constexpr std::string_view kFamilies[] = {"ascend910b", "ascend910_93", k310B};
constexpr DType kTypes[] = {DType::Float32, DType::Float16, DType::BFloat16, DType::Int32,
                            DType::Int8};

/// The math library's calls that the 310B lacks, in terms of those that it has.
constexpr std::pair<std::string_view, std::string_view> kWithout310B[] = {
    {"sigmoid", "1 / (1 + exp(-x))"},
    {"tanh", "1 - 2 / (exp(2 * x) + 1)"},
    {"sinh", "(exp(x) - exp(-x)) / 2"},
    {"cosh", "(exp(x) + exp(-x)) / 2"},
    {"ceil", "-floor(-x)"},
    {"sign", "(x > 0) - (x < 0)"},
    {"pow", "exp(p * log(x))"}};

template <class Item, class Parse>
std::vector<Item> distinct(const std::vector<std::string>& lists, const Parse& parse) {
  std::vector<Item> items;
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) {
      Item item = parse(std::string(trim(name)));
      if (std::ranges::count(items, item) == 0) items.push_back(std::move(item));
    }
  }
  return items;
}

DType type_named(const std::string& name) {
  const DType dtype = parse_dtype(name);
  if (std::ranges::count(kTypes, dtype) > 0) return dtype;
  throw BadInput(tr("new writes operators for float32, float16, bfloat16, int32 and int8, not {}",
                    "new 只能生成 float32、float16、bfloat16、int32 和 int8 的算子，不支持 {}",
                    name_of(dtype)));
}

std::string family_named(const std::string& name) {
  const Soc soc = Platform{name}.resolve();
  if (std::ranges::count(kFamilies, soc.family) > 0) return std::string(soc.family);
  throw BadInput(tr("new writes operators for 910b, 910_93 and 310b, not for {}",
                    "new 只能为 910b、910_93 和 310b 生成算子，不支持 {}", soc.name));
}

void require_310b_has(const Node& node) {
  if (!node.is_library_call() || node.extent == Extent::Scalar) return;
  const std::string_view name = node.op == Op::Call ? node.function->name : row_of(node.op).name;
  if (name == "floor") return;
  Prose message = tr("the 310B has no call for {}", "310B 没有计算 {} 的接口", name);
  for (const auto& [lacking, other] : kWithout310B) {
    if (lacking == name) message += tr("; write it as {}", "；请写成 {}", other);
  }
  throw BadInput(message);
}

}  // namespace

bool Target::has(DType dtype) const { return std::ranges::count(dtypes, dtype) > 0; }
bool Target::has_floats() const {
  return has(DType::Float32) || has(DType::Float16) || has(DType::BFloat16);
}
bool Target::has_310b() const { return std::ranges::count(families, k310B) > 0; }

Target target_for(const TargetOptions& options, const Formula& formula) {
  Target target{distinct<DType>(options.dtypes, type_named),
                distinct<std::string>(options.socs, family_named), options.axis.value_or(-1),
                options.broadcast};
  if (target.families.empty()) target.families = {"ascend910b", "ascend910_93"};
  if (target.dtypes.empty()) {
    target.dtypes = {DType::Float32, DType::Float16};
    // The vendor's pages disagree on whether the 310B has it.
    if (!target.has_310b()) target.dtypes.push_back(DType::BFloat16);
  }
  if (options.axis && !formula.reduces()) {
    throw BadInput(tr("--axis needs a formula with sum, mean, max or min",
                      "--axis 需要公式中含有 sum、mean、max 或 min"));
  }
  if (target.axis < -kMostRank || target.axis >= kMostRank) {
    throw BadInput(tr("--axis must be from {} to {}, not {}",
                      "--axis 须在 {} 至 {} 之间，不能是 {}", -kMostRank, kMostRank - 1,
                      target.axis));
  }
  if (target.broadcast && formula.inputs.size() < 2) {
    throw BadInput(tr("--broadcast needs a formula with two inputs or more",
                      "--broadcast 需要公式中至少有两个输入"));
  }
  if (target.has_310b()) std::ranges::for_each(formula.nodes, require_310b_has);
  return target;
}

}  // namespace tilewright::generate
