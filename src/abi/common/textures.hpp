// Texture and surface objects, by the drivers' descriptors.
#pragma once

#include "abi/common/state.hpp"
#include "abi/common/types.hpp"
#include "base/texture.hpp"

namespace pitchwise::abi {

struct TextureObject {
  const runtime::Context* context;
  /// As the caller gave them. A surface has only the first.
  ResourceDescriptor resource;
  std::optional<TextureDescriptor> sampling;
  std::optional<ViewDescriptor> view;
  /// What kernels use. It keeps the memory too.
  std::shared_ptr<const base::BoundTexture> bound;
  Handle handle;
};

void create_texture(Handle* texture, const ResourceDescriptor* resource,
                    const TextureDescriptor* sampling, const ViewDescriptor* view);
void create_surface(Handle* surface, const ResourceDescriptor* resource);
/// Kernels that have been launched can still use the object. 0 is no error.
void destroy_texture(Handle texture);
void destroy_surface(Handle surface);

void get_texture_resource(ResourceDescriptor* resource, Handle texture);
void get_surface_resource(ResourceDescriptor* resource, Handle surface);
void get_sampling(TextureDescriptor* sampling, Handle texture);
void get_view(ViewDescriptor* view, Handle texture);
void get_linear_texture_limit(std::size_t* elements, unsigned format, unsigned channels,
                              int device);

}  // namespace pitchwise::abi
