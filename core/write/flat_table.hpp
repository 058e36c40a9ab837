#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/arithmetic.hpp"

// A FlatBuffers table held by value, so that it can be changed and written again with every field
// that it had. Only fields that point elsewhere need describing: numbers are carried as bytes.
namespace fitscope::write {

struct FlatTable;

struct FlatField {
    enum class Kind : std::uint8_t { Number, List, Text, Table, Tables, Refused };

    Kind kind = Kind::Number;
    std::shared_ptr<const std::string> bytes = {};
    int width = 1;      // Of a list's elements.
    int alignment = 1;  // Of a list's first element.
    std::vector<FlatTable> tables;
};

struct FlatTable {
    std::map<int, FlatField> fields;  // By their place in the schema.

    [[nodiscard]] bool has(int slot) const { return fields.contains(slot); }
    // An absent field is empty, or 0.
    [[nodiscard]] std::string_view bytes(int slot) const;
    [[nodiscard]] std::int64_t number(int slot, int width = 4) const;
    [[nodiscard]] std::vector<std::int64_t> integers(int slot) const;
    [[nodiscard]] const std::vector<FlatTable>& tables(int slot) const;
    // Makes the field if it is absent.
    std::vector<FlatTable>& editTables(int slot);

    void setNumber(int slot, std::int64_t number, int width = 4);
    void setIntegers(int slot, const std::vector<std::int64_t>& numbers);
    void setList(int slot, std::string bytes, int width, int alignment);
    void setText(int slot, std::string text);
    void setTable(int slot, FlatTable table);
};

[[nodiscard]] std::string packedIntegers(const std::vector<std::int64_t>& numbers);

struct TableLayout;

struct FieldLayout {
    int slot = 0;
    FlatField::Kind kind = FlatField::Kind::Number;
    int width = 1;
    int alignment = 1;
    const TableLayout* table = nullptr;
    // For a union: the layout for the type in the slot before it. It may reject.
    TableLayout (*choose)(int type) = nullptr;
    std::string_view refusal = {};  // What it is, if it cannot be carried over.
};

struct TableLayout {
    std::string_view name;
    int fieldCount = 0;  // Whether a later field points elsewhere is unknown, so one is refused.
    std::vector<FieldLayout> fields = {};
};

struct FlatFile {
    FlatTable root;
    Bytes end = 0;  // Of the last byte that belongs to it.
};

// Rejects a damaged file, and names what it cannot carry over.
[[nodiscard]] FlatFile readFlatFile(std::string_view content, const TableLayout& layout);
// Equal lists and tables are written once.
[[nodiscard]] std::string writeFlatFile(const FlatTable& root, const char* identifier);

}  // namespace fitscope::write
