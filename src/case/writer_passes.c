#include "case/writer_passes.h"

#include <inttypes.h>

#include "base/os.h"
#include "base/text.h"
#include "case/block_values.h"
#include "model/format.h"

static void put_values(CaseWriter *writer, int mapping, const CasePass *pass) {
    Arena *arena = writer->arena;
    int constants = 0;
    LIST_EACH (const SpecConstant, constant, &pass->interface.constants) {
        const SpecValue *given = spec_value_find(&pass->dispatch.shader.spec, constant->id);
        if (given) {
            writer_put_in(writer, &constants, key_of_constant(arena, &pass->interface, constant).name,
                          scalar_format(arena, given->value));
        }
    }
    int pushed = 0;
    int uniforms = 0;
    LIST_EACH (const FilledBlock, block, &pass->blocks) {
        for (size_t i = 0; i < block->members->count; i++) {
            const BlockMember *member = &block->members->items[i];
            const AddressPatch *address = block_address_at(block, member);
            int *values = block->uniform ? &uniforms : &pushed;
            if (address && address->at == member->offset) {
                Key key = {.member = member, .uniform = block->uniform};
                bool is_half = scalar_size(member->type) < sizeof(uint64_t); // an offset names a whole uvec2
                writer_put_in(writer, values,
                              is_half ? key_by_number(arena, key)
                                      : block_member_name(arena, pass, block, member),
                              writer_address(writer, address));
            } else if (block->is_set[i] && !address) {
                writer_put_in(
                    writer, values, block_member_name(arena, pass, block, member),
                    scalar_format(arena, scalar_load(member->type, block->bytes + member->offset, 0)));
            }
        }
    }
    writer_put_node(writer, mapping, option_key(OPTION_SPEC), constants);
    writer_put_node(writer, mapping, option_key(OPTION_PUSH), pushed);
    writer_put_node(writer, mapping, option_key(OPTION_UNIFORM), uniforms);
}

static const char *bind_text(const CaseWriter *writer, const Binding *binding, const Bind *bind) {
    if (binding->kind == BINDING_SAMPLER) {
        return writer_key_of(writer, bind->sampler);
    }
    Text text = {.arena = writer->arena};
    uint64_t first = bind->offset + bind->level; // a descriptor has bytes or levels
    uint64_t count = bind->range + bind->levels;
    text_add(&text, "%s", writer_key_of(writer, bind->resource));
    if (first || count) {
        text_add(&text, "@%" PRIu64, first);
    }
    if (count) {
        text_add(&text, "+%" PRIu64, count);
    }
    if (binding_takes_sampler(binding)) {
        text_add(&text, ":%s", writer_key_of(writer, bind->sampler));
    }
    return text_string(&text);
}

static void put_binds(CaseWriter *writer, int mapping, const CasePass *pass) {
    int binds = 0;
    LIST_EACH (const Binding, binding, &pass->interface.bindings) {
        StringList items = {0};
        LIST_EACH (const Bind, bind, &pass->dispatch.binds) {
            if (binding->used && slot_equal(bind->slot, binding->slot)) {
                LIST_ADD(writer->arena, &items, bind_text(writer, binding, bind));
            }
        }
        if (items.count) {
            writer_put_in(writer, &binds, format_slot(writer->arena, binding->slot),
                          text_join(writer->arena, &items, ","));
        }
    }
    writer_put_node(writer, mapping, option_key(OPTION_BIND), binds);
}

// Passes that share a module share its file. Returns the file's name, or null.
static const char *write_module(CaseWriter *writer, ShaderCode code) {
    const char *name = writer_stored(writer, code.words);
    if (name) {
        return name;
    }
    name = arena_format(writer->arena, "%s.%zu.spv", writer->stem, writer->stored.count);
    LIST_ADD(writer->arena, &writer->stored, (StoredFile){code.words, name});
    return os_write_file(writer_beside(writer, name), code.words, code.count * sizeof *code.words,
                         writer->error)
               ? name
               : NULL;
}

static bool put_dispatch(CaseWriter *writer, int mapping, const CasePass *pass) {
    Arena *arena = writer->arena;
    const Dispatch *dispatch = &pass->dispatch;
    const char *module = write_module(writer, dispatch->shader.code);
    if (!module) {
        return false;
    }
    writer_put(writer, mapping, option_key(OPTION_SHADER), module);
    if (pass->interface.entries.count > 1) {
        writer_put(writer, mapping, option_key(OPTION_ENTRY), pass->interface.entry);
    }
    put_values(writer, mapping, pass);
    put_binds(writer, mapping, pass);
    writer_put(writer, mapping, option_key(OPTION_GROUPS),
               dispatch->indirect ? arena_format(arena, "indirect:%s@%" PRIu64,
                                                 writer_key_of(writer, dispatch->grid), dispatch->grid_offset)
                                  : arena_format(arena, "%u,%u,%u", dispatch->groups[0], dispatch->groups[1],
                                                 dispatch->groups[2]));
    if (dispatch->subgroup_size || dispatch->any_subgroup_size) {
        writer_put(writer, mapping, option_key(OPTION_SUBGROUP_SIZE),
                   dispatch->any_subgroup_size ? "any" : arena_format(arena, "%u", dispatch->subgroup_size));
    }
    if (dispatch->full_subgroups) {
        writer_put(writer, mapping, option_key(OPTION_FULL_SUBGROUPS), "true");
    }
    return true;
}

bool writer_put_passes(CaseWriter *writer, int mapping, const CasePasses *passes) {
    if (passes->count == 1 && passes->items[0].repeat <= 1) {
        return put_dispatch(writer, mapping, passes->items);
    }
    int list = yaml_document_add_sequence(&writer->document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    writer_put_node(writer, mapping, "passes", list);
    LIST_EACH (const CasePass, pass, passes) {
        int entry = writer_mapping(writer);
        yaml_document_append_sequence_item(&writer->document, list, entry);
        writer_put(writer, entry, "name", pass->shader->pass_name);
        if (pass->repeat > 1) {
            writer_put(writer, entry, option_key(OPTION_REPEAT),
                       arena_format(writer->arena, "%u", pass->repeat));
        }
        if (!pass->shader->path) {
            writer_put(writer, entry, option_key(OPTION_CLEAR), writer_key_of(writer, pass->cleared));
        } else if (!put_dispatch(writer, entry, pass)) {
            return false;
        }
    }
    return true;
}
