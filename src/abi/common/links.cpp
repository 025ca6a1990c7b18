#include "abi/common/links.hpp"

#include "abi/common/images.hpp"

namespace pitchwise::abi {
namespace {

struct Link {
  JitOptions jit;
  std::string text = {};
  Handle handle = 0;
};

runtime::Handles<Link>& links() {
  static auto* const all = new runtime::Handles<Link>;
  return *all;
}

std::shared_ptr<Link> link_for(Handle handle) {
  return look_up(links(), handle, "link", Status::invalid_handle);
}

// An object holds its unit as a C string.
std::string units_in(std::string_view file) {
  std::string units;
  for (std::size_t at = 0; (at = file.find(base::unit_directive, at)) != std::string_view::npos;) {
    const std::string_view unit = file.substr(at, file.find('\0', at) - at);
    if (unit.find(".version") != std::string_view::npos) units += unit;
    at += unit.size();
  }
  return units;
}

std::string as_units(const Link& link, std::string_view file, const char* name) {
  if (file.starts_with("\xef\xbb\xbf")) file.remove_prefix(3);
  const std::string text(file.substr(0, file.find('\0')));
  if (text.starts_with(base::unit_directive)) return text + '\n';
  if (text.find(".version") != std::string::npos)
    return std::string(base::unit_directive) + text + '\n';
  if (file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff")) {
    refuse(Status::invalid_ptx, "{} is UTF-16; to link it, save it as UTF-8", name);
  }
  program_at(text.c_str(), link.jit);  // names the cause
  return {};
}

}  // namespace

void create_link(unsigned count, const int* options, void** values, Handle* link) {
  const JitOptions jit{count, options, values};
  check_jit_options(jit);
  required(link, "the output") = links().add_owned(std::make_shared<Link>(Link{jit}));
}

void add_to_link(Handle link, int type, const char* data, std::size_t size, const char* name) {
  // PTX lies between the first two. HIP's three kinds of bitcode are PTX here too.
  enum : int {
    cubin = 0,
    fat_binary = 2,
    object = 3,
    library = 4,
    bitcode = 100,
    archive_of_bitcode = 102
  };
  const auto found = link_for(link);
  const std::string_view file(&required(data, "the input"), size);
  if (name == nullptr) name = "the input";
  if (type == object || type == library) {
    const std::string units = units_in(file);
    if (units.empty() && type == object) {
      refuse(Status::machine_code, "{} has no relocatable PTX; build it with `pitchwise cc -dc`",
             name);
    }
    found->text += units;
  } else if ((type >= cubin && type <= fat_binary) ||
             (type >= bitcode && type <= archive_of_bitcode)) {
    found->text += as_units(*found, file, name);
  } else {
    refuse(Status::not_supported, "{} has input type {}, and only PTX can be linked", name, type);
  }
}

void add_file_to_link(Handle link, int type, const char* path) {
  const std::string file = text_of_file(&required(path, "the file's name"), SIZE_MAX);
  add_to_link(link, type, file.data(), file.size(), path);
}

void complete_link(Handle link, const char** image, std::size_t* size) {
  const auto found = link_for(link);
  program_at(found->text.c_str(), found->jit);
  if (image != nullptr) *image = found->text.c_str();
  if (size != nullptr) *size = found->text.size() + 1;
}

void destroy_link(Handle link) { links().remove(link_for(link)->handle); }

}  // namespace pitchwise::abi
