#include "kernels/forms/batch.hpp"

#include <array>
#include <cmath>
#include <cstring>

#include "kernels/forms/cases.hpp"
#include "kernels/forms/rounding.hpp"
#include "kernels/launcher.hpp"

namespace pitchwise::testing {
namespace {

constexpr std::string_view operand_names = "abcx";
constexpr std::string_view result_names = "defg";

constexpr std::string_view kernel_start = R"(
.visible .entry forms(.param .u64 columns, .param .u64 scratch, .param .align 16 .b8 blob[64]) {
.reg .b32 %thread, %index;
.reg .b64 %start, %at1, %at2, %at4, %at8, %global, %shared, %local;
.reg .b16 %flag;
.shared .align 16 .b8 cells[2048];
.local .align 16 .b8 own[32];
mov.u32 %thread, %tid.x;
mov.u32 %index, %ctaid.x;
mad.lo.u32 %index, %index, 64, %thread;
ld.param.u64 %start, [columns];
cvta.to.global.u64 %start, %start;
mad.wide.u32 %at1, %index, 1, %start;
mad.wide.u32 %at2, %index, 2, %start;
mad.wide.u32 %at4, %index, 4, %start;
mad.wide.u32 %at8, %index, 8, %start;
ld.param.u64 %start, [scratch];
cvta.to.global.u64 %start, %start;
mad.wide.u32 %global, %index, 32, %start;
mov.u64 %start, cells;
mad.wide.u32 %shared, %thread, 32, %start;
mov.u64 %local, own;
)";

std::size_t column_bytes(const Type& type) { return std::size_t{case_count} * type.bytes(); }

Bits operand(const Case& in, std::size_t index) {
  return std::array{in.a, in.b, in.c, in.x}[index];
}

std::string statements(const Form& form) {
  if (form.code.find(';') != std::string::npos) return form.code;
  std::string text = form.code + " %d";
  for (std::size_t i = 0; i < form.operands.size(); ++i)
    text += fmt::format(", %{}", operand_names[i]);
  return text + ";";
}

/// Declares the form's registers, and moves them from and to the columns at `offset`.
std::string scope_for(const Form& form, std::size_t& offset) {
  std::string before;
  std::string after;
  const auto next_cell = [&](const Type& type, char name) {
    before += fmt::format(".reg .{} %{};\n", type.declared, name);
    const std::string cell = fmt::format("[%at{}+{}]", type.bytes(), offset);
    offset += column_bytes(type);
    return cell;
  };
  for (std::size_t i = 0; const Type& type : form.operands) {
    const char name = operand_names[i++];
    const std::string cell = next_cell(type, name);
    before += type == pred
                  ? fmt::format("ld.global.b16 %flag, {}; setp.ne.b16 %{}, %flag, 0;\n", cell, name)
                  : fmt::format("ld.global.b{} %{}, {};\n", 8 * type.bytes(), name, cell);
  }
  for (std::size_t i = 0; const Form::Result& result : form.results) {
    const char name = result_names[i++];
    const std::string cell = next_cell(result.type, name);
    after += result.type == pred
                 ? fmt::format("selp.b16 %flag, 1, 0, %{}; st.global.b16 {}, %flag;\n", name, cell)
                 : fmt::format("st.global.b{} {}, %{};\n", 8 * result.type.bytes(), cell, name);
  }
  return fmt::format("{{\n{}{}\n{}}}\n", before, statements(form), after);
}

bool close_enough(const Type& type, Bits got, Bits exact, const Wanted& wanted) {
  if (type.is_nan(got) || type.is_nan(exact)) return type.is_nan(got) && type.is_nan(exact);
  if (std::max(got, exact) - std::min(got, exact) <= wanted.ulps) return true;
  return wanted.error > 0 && std::fabs(real(type, got) - real(type, exact)) <= wanted.error;
}

bool accepts(const Type& type, Bits got, const Wanted& wanted) {
  const Bits wrong = (got ^ wanted.bits) & ~wanted.open & ones(type.width * type.lanes);
  if (wrong == 0) return true;
  if (!type.is_float() || (wrong & wanted.fixed) != 0) return false;
  for (unsigned i = 0; i < type.lanes; ++i) {
    if (type.lane(wrong, i) == 0) continue;
    if (!close_enough(type, type.lane(got, i), type.lane(wanted.bits, i), wanted)) return false;
  }
  return true;
}

std::string describe(const Form& form, const Case& in) {
  std::string text = fmt::format("`{}` in thread {}", statements(form), in.thread);
  for (std::size_t i = 0; i < form.operands.size(); ++i) {
    text += fmt::format(", {} %{} = {:#x}", form.operands[i], operand_names[i], operand(in, i));
  }
  return text;
}

}  // namespace

std::string module_for(std::span<const Form> forms) {
  std::string bytes = fmt::format("{}", pattern(0));
  for (unsigned i = 1; i < pattern_bytes; ++i) bytes += fmt::format(", {}", pattern(i));
  std::string text = fmt::format(
      "{0}.const .align 16 .b8 table[] = {{{1}}};\n.global .align 16 .b8 fixed[] = {{{1}}};{2}",
      ptx_header, bytes, kernel_start);
  for (std::size_t offset = 0; const Form& form : forms) text += scope_for(form, offset);
  return text + "ret;\n}\n";
}

std::vector<unsigned char> columns_for(std::span<const Form> forms) {
  std::vector<unsigned char> columns;
  // What is never written must not pass for a result.
  const auto add_column = [&](const Type& type) {
    columns.resize(columns.size() + column_bytes(type), 0xcd);
    return &columns[columns.size() - column_bytes(type)];
  };
  for (const Form& form : forms) {
    const std::vector<Case>& cases = cases_for(form.operands);
    for (std::size_t i = 0; i < form.operands.size(); ++i) {
      const std::size_t size = form.operands[i].bytes();
      for (unsigned char* cell = add_column(form.operands[i]); const Case& in : cases) {
        const Bits value = operand(in, i);
        std::memcpy(cell, &value, size);
        cell += size;
      }
    }
    for (const Form::Result& result : form.results) add_column(result.type);
  }
  return columns;
}

Verdict::Verdict(std::span<const Form> forms) : forms_(forms) {
  for (const Form& form : forms) {
    for (const Form::Result& result : form.results) {
      for (const Case& in : cases_for(form.operands)) wanted_.push_back(result.reference(in));
    }
  }
}

std::string Verdict::mistakes(std::span<const unsigned char> columns) const {
  std::string lines;
  const unsigned char* cell = columns.data();
  const Wanted* wanted = wanted_.data();
  for (const Form& form : forms_) {
    for (const Type& type : form.operands) cell += column_bytes(type);
    for (std::size_t i = 0; i < form.results.size(); ++i) {
      const Type& type = form.results[i].type;
      std::size_t wrong = 0;
      for (const Case& in : cases_for(form.operands)) {
        Bits got = 0;
        std::memcpy(&got, cell, type.bytes());
        if (!accepts(type, got, *wanted) && wrong++ == 0) {
          lines += fmt::format("{}: {} %{} is {:#x}, not {:#x}", describe(form, in), type,
                               result_names[i], got, wanted->bits & ones(type.width * type.lanes));
        }
        cell += type.bytes();
        ++wanted;
      }
      if (wrong > 0) lines += fmt::format(" (wrong in {} of {} cases)\n", wrong, case_count);
    }
  }
  return lines;
}

}  // namespace pitchwise::testing
