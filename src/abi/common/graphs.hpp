// The shape of graphs, and launching them. nodes.hpp has what their nodes do.
#pragma once

#include "abi/common/state.hpp"
#include "abi/common/types.hpp"

namespace pitchwise::abi {

std::shared_ptr<runtime::Graph> graph_for(Handle handle);
std::shared_ptr<runtime::Node> node_for(Handle handle);
runtime::Nodes nodes_for(const Handle* handles, std::size_t count);
std::shared_ptr<runtime::Executable> executable_for(Handle handle);

/// Throws Error unless `edges` is null or all ordinary. The other kinds join kernels.
void check_ordinary(const EdgeData* edges, std::size_t count);

/// That of the current dialect.
runtime::Executable::UpdateRule update_rule();

void create_graph(Handle* graph, unsigned flags);
void destroy_graph(Handle graph);
void clone_graph(Handle* clone, Handle graph);
void find_in_clone(Handle* twin, Handle node, Handle clone);
void destroy_node(Handle node);

/// With a null list these give the count. Otherwise they fill `*count` places, with nulls past the
/// end, and give the number that they found.
void get_nodes(Handle graph, Handle* nodes, std::size_t* count);
void get_root_nodes(Handle graph, Handle* nodes, std::size_t* count);
void get_edges(Handle graph, Handle* from, Handle* to, std::size_t* count);
void get_dependencies(Handle node, Handle* nodes, std::size_t* count);
void get_dependents(Handle node, Handle* nodes, std::size_t* count);
void get_typed_edges(Handle graph, Handle* from, Handle* to, EdgeData* edges, std::size_t* count);
void get_typed_dependencies(Handle node, Handle* nodes, EdgeData* edges, std::size_t* count);
void get_typed_dependents(Handle node, Handle* nodes, EdgeData* edges, std::size_t* count);

void add_edges(Handle graph, const Handle* from, const Handle* to, std::size_t count);
void remove_edges(Handle graph, const Handle* from, const Handle* to, std::size_t count);
void add_typed_edges(Handle graph, const Handle* from, const Handle* to, const EdgeData* edges,
                     std::size_t count);
void remove_typed_edges(Handle graph, const Handle* from, const Handle* to, const EdgeData* edges,
                        std::size_t count);

void instantiate(Handle* executable, Handle graph, unsigned long long flags);
void instantiate_with_log(Handle* executable, Handle graph, Handle* error_node, char* log,
                          std::size_t log_size);
void destroy_executable(Handle executable);
void get_executable_flags(Handle executable, unsigned long long* flags);
/// An executable is ready as it is, so this only checks.
void upload(Handle executable, Handle stream);
void launch_graph(Handle executable, Handle stream);
void update_executable(Handle executable, Handle graph, Handle* error_node, int* result);
void enable_node(Handle executable, Handle node, unsigned enabled);
void get_node_enabled(Handle executable, Handle node, unsigned* enabled);

/// For CUDA_GRAPH_INSTANTIATE_PARAMS and HIP's, whose members differ in name and order.
void instantiate_reporting(Handle* executable, Handle graph, unsigned long long flags,
                           Handle upload_stream, Handle& error_node, int& result);

}  // namespace pitchwise::abi
