// The rows of the results. Each lists its fields once, for its table and for messages.
#pragma once

#include <nlohmann/json.hpp>
#include <tuple>

#include "cyclotome/field/integers.hpp"
#include "store/table.hpp"

namespace cyclotome::workloads::mersenne_job {

template <class Row>
concept HasFields = requires { Row::kFields; };

template <class Row, class Member>
struct Field {
  char const* name;
  Member Row::* member;
};
template <class Row, class Member>
Field(char const*, Member Row::*) -> Field<Row, Member>;

struct TestRow {
  u32 exponent = 0;
  std::string status;  ///< of the cofactor, if there are known factors
  std::string method;
  u64 iterations = 0;
  u64 res64 = 0;
  std::string transform;
  int length = 0;
  int errors = 0;
  double seconds = 0;
  u32 shift = 0;
  std::string known_factors{};
  int proof_power = 0;
  std::string proof_md5{};

  static constexpr std::tuple kFields{Field{"exponent", &TestRow::exponent},
                                      Field{"status", &TestRow::status},
                                      Field{"method", &TestRow::method},
                                      Field{"iterations", &TestRow::iterations},
                                      Field{"res64", &TestRow::res64},
                                      Field{"transform", &TestRow::transform},
                                      Field{"length", &TestRow::length},
                                      Field{"errors", &TestRow::errors},
                                      Field{"seconds", &TestRow::seconds},
                                      Field{"shift", &TestRow::shift},
                                      Field{"known_factors", &TestRow::known_factors},
                                      Field{"proof_power", &TestRow::proof_power},
                                      Field{"proof_md5", &TestRow::proof_md5}};
};

struct Pm1Row {
  u32 exponent = 0;
  u64 b1 = 0;
  u64 b2 = 0;  ///< b1, if no second stage counts
  u64 b2_start = 0;
  int errors = 0;
  double seconds = 0;

  static constexpr std::tuple kFields{Field{"exponent", &Pm1Row::exponent},
                                      Field{"b1", &Pm1Row::b1},
                                      Field{"b2", &Pm1Row::b2},
                                      Field{"b2_start", &Pm1Row::b2_start},
                                      Field{"errors", &Pm1Row::errors},
                                      Field{"seconds", &Pm1Row::seconds}};
};

struct CertRow {
  u32 exponent = 0;
  u64 squarings = 0;
  std::string start_sha256;
  std::string sha3;
  int errors = 0;
  double seconds = 0;

  static constexpr std::tuple kFields{Field{"exponent", &CertRow::exponent},
                                      Field{"squarings", &CertRow::squarings},
                                      Field{"start_sha256", &CertRow::start_sha256},
                                      Field{"sha3", &CertRow::sha3},
                                      Field{"errors", &CertRow::errors},
                                      Field{"seconds", &CertRow::seconds}};
};

/// What a finished unit has left to do with its saved residues: a proof, or P-1's last gcd.
struct PendingRow {
  u32 exponent = 0;
  std::string task;  ///< as JSON

  static constexpr std::tuple kFields{Field{"exponent", &PendingRow::exponent},
                                      Field{"task", &PendingRow::task}};
};

template <HasFields Row, class F>
void each_field(F const& f) {
  std::apply([&](auto const&... fields) { (f(fields.name, fields.member), ...); }, Row::kFields);
}

template <class Value>
using ColumnFor = std::conditional_t<
    std::is_integral_v<Value>, store::Integers,
    std::conditional_t<std::is_floating_point_v<Value>, store::Reals, store::Texts>>;

/// Of a map's values.
template <class Rows>
store::Table table_of(Rows const& rows) {
  using Row = Rows::mapped_type;
  store::Table table;
  each_field<Row>([&]<class Value>(char const* name, Value Row::* member) {
    table[name] = store::column_of<ColumnFor<Value>>(rows, store::mapped(member));
  });
  return table;
}

/// A table or column that an earlier version did not write is empty, or has its default.
template <HasFields Row>
std::vector<Row> rows_of(store::Tables const& tables, std::string const& table_name) {
  std::vector<Row> rows;
  if (!tables.contains(table_name)) return rows;
  store::Table const& table = tables.at(table_name);
  each_field<Row>([&]<class Value>(char const* name, Value Row::* member) {
    if (!table.contains(name)) return;
    auto const& values = store::column<ColumnFor<Value>>(table, name);
    if (rows.empty()) rows.resize(values.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i].*member = static_cast<Value>(values.at(i));
  });
  return rows;
}

template <HasFields Row>
void to_json(nlohmann::json& json, Row const& row) {
  each_field<Row>([&](char const* name, auto member) { json[name] = row.*member; });
}
template <HasFields Row>
void from_json(nlohmann::json const& json, Row& row) {
  each_field<Row>([&](char const* name, auto member) { json.at(name).get_to(row.*member); });
}

}  // namespace cyclotome::workloads::mersenne_job
