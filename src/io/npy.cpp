// NumPy's .npy format.
#include "io/npy.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace tilewright {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kMostNumpyDimensions = 64;  // NumPy's own limit.

struct Code {
  std::string_view text;
  DType dtype;
};

constexpr Code kCodes[] = {
    {"f2", DType::Float16}, {"V2", DType::BFloat16},  {"f4", DType::Float32},
    {"f8", DType::Float64}, {"i1", DType::Int8},      {"i2", DType::Int16},
    {"i4", DType::Int32},   {"i8", DType::Int64},     {"u1", DType::UInt8},
    {"u2", DType::UInt16},  {"u4", DType::UInt32},    {"u8", DType::UInt64},
    {"b1", DType::Bool},    {"c8", DType::Complex64}, {"c16", DType::Complex128},
};

struct Header {
  DType dtype = DType::None;
  bool big_endian = false;
  bool fortran_order = false;
  Shape shape;
};

/// Reads the Python dictionary that describes the array.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  Header parse() {
    Header header;
    std::vector<std::string_view> seen;
    expect("{");
    while (!take("}")) {
      const std::string_view key = quoted();
      if (std::ranges::count(seen, key) > 0) refuse(tr("a key is repeated", "有重复的键"));
      seen.push_back(key);
      expect(":");
      read_value(key, header);
      if (!take(",") && !trim(rest_).starts_with('}')) refuse(tr("expected ','", "缺少“,”"));
    }
    if (seen.size() != 3)
      refuse(tr("it needs descr, fortran_order and shape", "须有 descr、fortran_order 和 shape"));
    if (!trim(rest_).empty()) refuse(tr("text follows the dictionary", "字典之后还有多余内容"));
    return header;
  }

 private:
  [[noreturn]] static void refuse(const Prose& cause) {
    throw BadInput(tr("its .npy header is damaged: {}", ".npy 文件头已损坏：{}", cause));
  }

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse(tr("expected '{}'", "缺少“{}”", token));
  }

  std::string_view quoted() {
    const char quote = take("'") ? '\'' : '"';
    if (quote == '"') expect("\"");
    const size_t end = rest_.find(quote);
    if (end == std::string_view::npos) refuse(tr("a string does not end", "字符串没有结束"));
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  void read_value(std::string_view key, Header& header) {
    if (key == "descr") {
      read_type(header);
    } else if (key == "shape") {
      read_shape(header.shape);
    } else if (key == "fortran_order") {
      header.fortran_order = take("True");
      if (!header.fortran_order) expect("False");
    } else {
      refuse(tr("it has an unknown key", "有未知的键"));
    }
  }

  void read_type(Header& header) {
    if (take("["))
      throw BadInput(tr("it holds records, not numbers", "其中是结构化记录，而不是数字"));
    const std::string_view text = quoted();
    header.big_endian = text.starts_with('>');
    const std::string_view code = text.substr(text.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* found = std::ranges::find(kCodes, code, &Code::text);
    if (found == std::end(kCodes)) {
      throw BadInput(tr("its type '{}' is not one that an operator takes{}",
                        "其类型“{}”不是算子可用的数据类型{}", text.substr(0, 20),
                        code == "O" ? tr(": it holds pickled Python objects",
                                         "：其中是 pickle 序列化的 Python 对象")
                                    : Prose()));
    }
    header.dtype = found->dtype;
  }

  void read_shape(Shape& shape) {
    expect("(");
    while (!take(")")) {
      int64_t dim = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), dim);
      if (error == std::errc::result_out_of_range)
        refuse(tr("a dimension overflows 64 bits", "某个维度超出了 64 位"));
      if (error != std::errc()) refuse(tr("expected a dimension", "缺少维度"));
      if (shape.size() == kMostNumpyDimensions)
        refuse(tr("it has too many dimensions", "维数过多"));
      shape.push_back(dim);
      rest_.remove_prefix(end - rest_.data());
      take("L");  // Python 2 wrote long integers so.
      if (!take(",") && !rest_.starts_with(')')) refuse(tr("expected ','", "缺少“,”"));
    }
  }

  std::string_view rest_;
};

[[noreturn]] void refuse_short_header() {
  throw BadInput(tr("it is cut short inside its .npy header", "文件在 .npy 文件头中间被截断"));
}

/// The header's text, which the data follows.
std::string_view header_text(std::string_view file) {
  const auto need = [&](size_t bytes) {
    if (file.size() < bytes) refuse_short_header();
  };
  need(kMagic.size() + 2);
  const int major = static_cast<unsigned char>(file[kMagic.size()]);
  if (major < 1 || major > 3) {
    throw BadInput(tr("it has .npy format version {}, but only 1 to 3 exist",
                      "其 .npy 格式版本为 {}，但只存在 1 到 3", major));
  }
  const size_t length_bytes = major == 1 ? 2 : 4;
  const size_t start = kMagic.size() + 2 + length_bytes;
  need(start);
  size_t length = 0;
  std::memcpy(&length, &file[start - length_bytes], length_bytes);
  need(start + length);
  return file.substr(start, length);
}

void swap_bytes(Tensor& tensor) {
  const bool complex = tensor.dtype == DType::Complex64 || tensor.dtype == DType::Complex128;
  const int size = size_of(tensor.dtype) / (complex ? 2 : 1);
  for (auto at = tensor.data.begin(); at != tensor.data.end(); at += size) {
    std::reverse(at, at + size);
  }
}

void to_row_major(Tensor& tensor) {
  if (tensor.data.empty()) return;
  const Shape& shape = tensor.shape;
  const int64_t size = size_of(tensor.dtype);
  Shape strides(shape.size(), size);
  for (size_t axis = shape.size(); axis > 1; --axis) {
    strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  }
  std::vector<std::byte> rows(tensor.data.size());
  Shape index(shape.size(), 0);
  int64_t to = 0;
  for (size_t from = 0; from < rows.size(); from += size) {
    std::memcpy(&rows[to], &tensor.data[from], size);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      to += strides[axis];
      if (++index[axis] < shape[axis]) break;
      to -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  tensor.data = std::move(rows);
}

std::string_view as_text(const std::vector<std::byte>& file) {
  return {reinterpret_cast<const char*>(file.data()), file.size()};
}

}  // namespace

bool has_npy_magic(const std::vector<std::byte>& file) { return as_text(file).starts_with(kMagic); }

Tensor parse_npy(std::vector<std::byte> file) {
  if (!has_npy_magic(file)) {
    if (file.empty()) throw BadInput(tr("it is empty", "文件为空"));
    if (kMagic.starts_with(as_text(file))) refuse_short_header();
    throw BadInput(
        tr("it is not a .npy file, as numpy.save writes", "它不是 numpy.save 写出的 .npy 文件"));
  }
  const std::string_view text = header_text(as_text(file));
  const Header header = HeaderParser(text).parse();
  const int64_t start = text.data() + text.size() - as_text(file).data();
  const int64_t held = std::ssize(file) - start;
  const int64_t claimed = byte_count(header.dtype, header.shape);
  if (held != claimed) {
    throw BadInput(
        tr("{}: its header claims {} of shape {}, which is {}, but it holds {}",
           "{}：文件头声明的类型为 {}、形状为 {}，合 {}，实际却有 {} 字节",
           held < claimed ? tr("it is cut short", "文件被截断") : tr("it is too long", "文件过长"),
           name_of(header.dtype), to_text(header.shape), count_of(claimed, "byte", "字节"), held));
  }
  file.erase(file.begin(), file.begin() + start);
  Tensor tensor{header.dtype, header.shape, std::move(file)};
  if (header.big_endian) swap_bytes(tensor);
  if (header.fortran_order) to_row_major(tensor);
  return tensor;
}

std::string npy_header(DType dtype, const Shape& shape) {
  const auto* code = std::ranges::find(kCodes, dtype, &Code::dtype);
  if (code == std::end(kCodes)) {
    throw BadInput(tr("a .npy file cannot hold {}; use a .bin file",
                      ".npy 文件无法保存 {}；请使用 .bin 文件", name_of(dtype)));
  }
  std::string dims;
  for (const int64_t dim : shape) dims += fmt::format("{},", dim);
  std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                 size_of(dtype) == 1 ? '|' : '<', code->text, dims);
  // The data starts on a multiple of 64 bytes.
  text.append(63 - (kMagic.size() + 4 + text.size()) % 64, ' ').push_back('\n');
  std::string header(kMagic);
  header += {1, 0, static_cast<char>(text.size() & 255), static_cast<char>(text.size() >> 8)};
  return header + text;
}

}  // namespace tilewright
