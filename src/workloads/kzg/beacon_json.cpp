// A beacon node's replies: blobs, blob sidecars or column sidecars, one reply or several to a file.
// Long hex strings are left in the file, and only their places go through the JSON parser.
#include <algorithm>
#include <sstream>

#include "deck/text.hpp"
#include "workloads/kzg/formats.hpp"
#include "workloads/kzg/hex.hpp"

namespace cyclotome::workloads::kzg_job {
namespace {

using nlohmann::json;

constexpr std::size_t kLongString = 1000;

/// The API writes numbers as strings.
u64 number_at(json const& object, std::string const& pointer) {
  json::json_pointer const place(pointer);
  if (!object.contains(place)) return Origin::kUnknown;
  json const& value = object.at(place);
  std::optional<mpz_class> const number =
      value.is_structured()
          ? std::nullopt
          : deck::parse_integer(value.is_string() ? value.get<std::string>() : value.dump());
  if (!number || !number->fits_ulong_p())
    throw std::runtime_error(pointer + " is not a whole number");
  return number->get_ui();
}

u64 slot_of(json const& sidecar) {
  return std::min(number_at(sidecar, "/signed_block_header/message/slot"),
                  number_at(sidecar, "/slot"));
}

class BeaconJson final : public InputFile {
 public:
  BeaconJson(std::string const& path, InputKind kind) : file_(path) {
    std::istringstream replies(outline());
    for (json reply; !(replies >> std::ws).eof();) {
      replies >> reply;
      if (reply.contains("message") && reply.contains("code"))
        throw std::runtime_error("this is a node's error reply: " +
                                 reply.at("message").get<std::string>());
      json& data = reply.contains("data") ? reply.at("data") : reply;
      if (!data.is_array()) data = json::array({std::move(data)});
      if (kind == InputKind::blobs) {
        add_blobs(data);
      } else {
        add_columns(data);
      }
    }
  }

  [[nodiscard]] u64 size() const override { return rows_.size(); }
  Origin origin(u64 row) override { return rows_[row].origin; }

  Item read(u64 index) override {
    Row const& row = rows_[index];
    std::size_t const bytes = row.indices.empty() ? kBlobBytes : kCellBytes;
    Item item{
        std::vector<kzg::Scalar>(row.values.size() * bytes / sizeof(kzg::Scalar)), {}, row.indices};
    for (std::size_t i = 0; i < row.values.size(); ++i)
      decode(row.values[i], bytes_of(item.scalars).subspan(i * bytes, bytes), "");
    if (!row.commitment.empty())
      decode(row.commitment, item.commitment.emplace(), "its commitment is malformed: ");
    for (std::string const& proof : row.proofs)
      decode(proof, item.proofs.emplace_back(), "a proof is malformed: ");
    return item;
  }

 private:
  struct Row {
    Origin origin;
    std::vector<std::string> values;
    std::string commitment{};
    std::vector<u64> indices{};
    std::vector<std::string> proofs{};
  };

  /// The file, with each long string replaced by @ and its number in `long_strings_`.
  std::string outline() {
    std::string text;
    u64 offset = 0;
    for (std::string piece; std::getline(file_.stream(), piece, '"'); offset += piece.size() + 1) {
      if (piece.size() >= kLongString && std::isalnum(piece[0] & 0xff) != 0) {
        text += fmt::format("@{}", long_strings_.size());
        long_strings_.push_back({offset, piece.size()});
      } else {
        text += offset == 0 ? deck::without_byte_order_mark(piece) : piece;
      }
      if (!file_.stream().eof()) text += '"';
    }
    return text;
  }

  void decode(std::string const& text, std::span<std::uint8_t> bytes,
              std::string const& context) try {
    std::optional<mpz_class> const number =
        text.starts_with('@') ? deck::parse_integer(text.substr(1)) : std::nullopt;
    from_hex(number && *number < long_strings_.size() ? file_.text(long_strings_[number->get_ui()])
                                                      : text,
             bytes);
  } catch (std::invalid_argument const& error) {
    throw std::invalid_argument(context + error.what());
  }

  void add_blobs(json const& data) {
    for (json const& entry : data) {
      if (entry.is_string()) {
        rows_.push_back({{}, {entry.get<std::string>()}});
      } else if (entry.contains("blob")) {
        rows_.push_back({{slot_of(entry), number_at(entry, "/index")},
                         {entry.at("blob").get<std::string>()},
                         entry.value("kzg_commitment", "")});
      } else {
        throw std::runtime_error(entry.contains("column")
                                     ? "it holds column sidecars; name it under `cells`"
                                     : "an entry of its `data` has no blob");
      }
    }
  }

  /// Each column has one cell of every blob in the block.
  void add_columns(json const& data) {
    std::size_t const first = rows_.size();
    for (json const& column : data) {
      if (!column.contains("column") || !column.contains("index"))
        throw std::runtime_error("an entry of its `data` is not a column sidecar");
      if (rows_.size() == first) {
        for (u64 blob = 0; blob < column.at("column").size(); ++blob)
          rows_.push_back({{slot_of(column), blob}, {}});
      }
      if (rows_.size() - first != column.at("column").size())
        throw std::runtime_error("its columns differ in length");
      for (std::size_t blob = 0; first + blob < rows_.size(); ++blob)
        add_cell(column, blob, rows_[first + blob]);
    }
  }

  static void add_cell(json const& column, std::size_t blob, Row& row) {
    row.indices.push_back(number_at(column, "/index"));
    row.values.push_back(column.at("column").at(blob));
    if (column.contains("kzg_proofs")) row.proofs.push_back(column.at("kzg_proofs").at(blob));
    std::string const commitment =
        column.contains("kzg_commitments")
            ? deck::lower_case(column.at("kzg_commitments").at(blob).get<std::string>())
            : row.commitment;
    if (row.origin.slot != slot_of(column) ||
        (!row.commitment.empty() && commitment != row.commitment)) {
      throw std::runtime_error("the columns of one reply differ in their slot or commitments");
    }
    row.commitment = commitment;
  }

  ByteFile file_;
  std::vector<Extent> long_strings_;
  std::vector<Row> rows_;
};

}  // namespace

std::unique_ptr<InputFile> open_beacon_json(std::string const& path, InputKind kind) try {
  return std::make_unique<BeaconJson>(path, kind);
} catch (json::exception const& error) {
  throw std::runtime_error(
      fmt::format("it is cut, or is not a beacon node's JSON ({})", error.what()));
}

}  // namespace cyclotome::workloads::kzg_job
