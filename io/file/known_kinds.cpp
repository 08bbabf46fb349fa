#include <dapsim/io/file/known_kinds.hpp>

#include <algorithm>

#include <dapsim/io/array/idx.hpp>
#include <dapsim/io/array/matrix_market.hpp>
#include <dapsim/io/array/npy.hpp>
#include <dapsim/io/dataset/fann.hpp>
#include <dapsim/io/table/fields.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim {
namespace {

using namespace std::string_view_literals;
using enum Content;
using Marks = std::initializer_list<std::string_view>;

constexpr Index head_bytes = 1U << 16;
constexpr Index sample_lines = 20;

bool begins(std::string_view text, Marks marks) {
  return std::ranges::any_of(marks, [&](std::string_view mark) { return text.starts_with(mark); });
}

bool has_at(InputFile& file, Index offset, Marks marks) {
  const std::string_view head = file.peek(head_bytes);
  return head.size() > offset && begins(head.substr(offset), marks);
}

bool starts(InputFile& file, Marks marks) { return has_at(file, 0, marks); }

bool is_binary(InputFile& file) {
  return std::ranges::any_of(file.peek(head_bytes), [](unsigned char byte) { return byte < '\t'; });
}

/// For marks that could also begin a table's header, as PAR1 could.
bool binary_starts(InputFile& file, Marks marks) { return starts(file, marks) && is_binary(file); }

bool text_starts(InputFile& file, Marks marks) {
  const auto lines = file.peek_lines(1);
  return !lines.empty() && begins(lower_case(lines[0]), marks);
}

constexpr Index zip_name_offset = 30;

bool is_zip(InputFile& file) { return starts(file, {"PK\3\4", "PK\5\6"}); }

bool zip_holds(InputFile& file, std::string_view name) {
  return is_zip(file) && file.peek(head_bytes).find(name) != std::string_view::npos;
}

std::string_view first_in_zip(InputFile& file) {
  const std::string_view head = file.peek(head_bytes);
  if (!is_zip(file) || head.size() < zip_name_offset) return {};
  return head.substr(zip_name_offset, static_cast<unsigned char>(head[zip_name_offset - 4]));
}

bool is_workbook(InputFile& file) {
  return zip_holds(file, "xl/work") || zip_holds(file, "xl/_rels/") ||
         zip_holds(file, "application/vnd.oasis.opendocument.spreadsheet");
}

/// A protocol buffer has no mark. This one has a small version number, and then its producer's name or its
/// graph's first node. The pixels of a CIFAR-10 record of class 8 would not go on like that.
bool is_onnx(InputFile& file) {
  const std::string_view head = file.peek(8);
  if (head.size() < 8 || head[0] != '\x08' || static_cast<unsigned char>(head[1]) >= ' ') return false;
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  if (head[2] == '\x12') return is_letter(head[4]) && is_letter(head[5]);
  const auto* const length_end =
      std::ranges::find_if(head.substr(3, 4), [](unsigned char byte) { return byte < 0x80; });
  return head[2] == '\x3A' && length_end + 1 < head.end() && length_end[1] == '\x0A';
}

bool is_json(InputFile& file) {
  if (is_binary(file)) return false;
  const auto lines = file.peek_lines(2);
  if (lines.empty()) return false;
  const std::string_view first = lines[0];
  const std::string_view inside = trimmed(first.substr(1));
  // One whole object above something else is a table's title.
  if (first.starts_with('{') && first.ends_with('}') && lines.size() > 1 && !lines[1].starts_with('{'))
    return false;
  if (first.starts_with('{')) return inside.empty() || inside.starts_with('"');
  if (!first.starts_with('[')) return false;
  // A header may have units or numbers in brackets, as in [0],[1], but not a list of them.
  const Index comma = inside.find(',');
  return inside.empty() || begins(inside, {"{", "["}) ||
         (comma < inside.find(']') && parse_number(inside.substr(0, comma)));
}

/// Each line is a label and then pairs such as 3:0.25.
bool is_libsvm(InputFile& file) {
  const auto is_pair = [](std::string_view field) {
    const Index colon = field.find(':');
    return colon != std::string_view::npos &&
           (field.starts_with("qid:") || parse_count(field.substr(0, colon))) &&
           parse_number(field.substr(colon + 1));
  };
  FieldSplitter splitter(blanks);
  bool any = false;
  for (const std::string_view line : file.peek_lines(sample_lines)) {
    if (!splitter.split(line.substr(0, line.find('#')))) return false;
    const Fields fields = splitter.fields();
    if (fields.size() < 2) continue;
    if (!std::ranges::all_of(fields.subspan(1), is_pair)) return false;
    any = true;
  }
  return any;
}

/// With three values on every line, it would be a matrix too.
bool is_only_fann(InputFile& file) {
  FieldSplitter splitter(blanks);
  return is_fann(file) && std::ranges::any_of(file.peek_lines(3), [&](std::string_view line) {
           return splitter.split(line) && splitter.fields().size() != 3;
         });
}

constexpr Contents anything{data_set, matrix, layer_list, model};
constexpr Contents tables{data_set, matrix, layer_list};
constexpr Contents arrays{data_set, matrix};

constexpr Way sheet_to_csv{tables, "open it in a spreadsheet, and save the sheet as CSV UTF-8"};
constexpr Way keras_to_onnx{{model}, "if it is a Keras model, convert it to ONNX with tf2onnx"};
constexpr Way torch_to_onnx{{model}, "load it into its PyTorch network, and call torch.onnx.export"};

/// The first that matches is taken, so an archive comes before whatever it might hold.
constexpr auto kinds = std::to_array<FileKind>({
    {"a Git LFS pointer",
     [](InputFile& f) { return starts(f, {"version https://git-lfs."}); },
     {{{anything, "fetch the file that it stands for with 'git lfs pull'"}}}},
    {"a tar archive",
     [](InputFile& f) { return has_at(f, 257, {"ustar\0"sv, "ustar  \0"sv}); },
     {{{anything, "unpack it with 'tar xf', and name what was in it"}}}},
    {"a file gzipped twice",
     [](InputFile& f) { return starts(f, {"\x1F\x8B"}); },
     {{{anything, "unpack it once with gunzip"}}}},
    {"a file packed by compress",
     [](InputFile& f) { return starts(f, {"\x1F\x9D"}); },
     {{{anything, "unpack it with gunzip"}}}},
    {"a bzip2 file",
     [](InputFile& f) { return starts(f, {"BZh"}) && has_at(f, 4, {"1AY&SY"}); },
     {{{anything, "unpack it with bunzip2"}}}},
    {"an xz file",
     [](InputFile& f) { return starts(f, {"\3757zXZ"}); },
     {{{anything, "unpack it with unxz"}}}},
    {"a Zstandard file",
     [](InputFile& f) { return starts(f, {"\x28\xB5\x2F\xFD"}); },
     {{{anything, "unpack it with unzstd"}}}},
    {"an LZ4 file",
     [](InputFile& f) { return starts(f, {"\x04\x22\x4D\x18"}); },
     {{{anything, "unpack it with unlz4"}}}},
    {"a 7z or RAR archive",
     [](InputFile& f) { return starts(f, {"7z\xBC\xAF\x27\x1C", "Rar!\x1A\x07"}); },
     {{{anything, "unpack it with '7z x', and name what was in it"}}}},

    {"a SciPy sparse matrix (.npz)",
     [](InputFile& f) { return begins(first_in_zip(f), {"indices.npy", "row.npy", "offsets.npy"}); },
     {{{arrays, "read it with scipy.sparse.load_npz, and numpy.save its .toarray()"}}}},
    {"a NumPy archive (.npz)",
     [](InputFile& f) { return first_in_zip(f).ends_with(".npy"); },
     {{{{data_set}, "unzip it, and name the .npy file of features and then that of labels"},
       {{matrix}, "unzip it, and name one of its .npy files"}}}},
    {"a PyTorch file",
     [](InputFile& f) {
       return first_in_zip(f).ends_with("/data.pkl") || starts(f, {"\x80\x02\x8A\x0A\x6C\xFC"});
     },
     {{{arrays, "read it with torch.load, and numpy.save each tensor's .numpy()"}, torch_to_onnx}}},
    {"a Keras model", [](InputFile& f) { return zip_holds(f, "keras_version"); }, {{keras_to_onnx}}},
    {"a workbook (.xlsx or .ods)", is_workbook, {{sheet_to_csv}}},
    {"an office document",
     [](InputFile& f) { return begins(first_in_zip(f), {"[Content_Types].xml", "_rels/", "mimetype"}); },
     {{{tables, "copy its table to a spreadsheet, and save that as CSV UTF-8"}}}},
    {"a zip archive",
     is_zip,
     {{{tables, "unzip it, and name what was in it"},
       {{model}, "unzip it or, if it is another library's own format, export the model to ONNX"}}}},
    {"an .xls workbook or other Office file",
     [](InputFile& f) { return starts(f, {"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"}); },
     {{sheet_to_csv}}},

    {"a Parquet file",
     [](InputFile& f) { return binary_starts(f, {"PAR1"}); },
     {{{tables, "convert it with pandas.read_parquet(FILE).to_csv('table.csv', index=False)"}}}},
    {"an Arrow or Feather file",
     [](InputFile& f) { return binary_starts(f, {"ARROW1", "FEA1"}); },
     {{{tables, "convert it with pandas.read_feather(FILE).to_csv('table.csv', index=False)"}}}},
    {"an Arrow stream",
     [](InputFile& f) { return starts(f, {"\xFF\xFF\xFF\xFF"}) && has_at(f, 7, {"\0"sv}); },
     {{{tables,
        "convert it with pyarrow.ipc.open_stream(FILE).read_pandas().to_csv('table.csv', index=False)"}}}},
    {"an ORC file",
     [](InputFile& f) { return binary_starts(f, {"ORC"}); },
     {{{tables, "convert it with pandas.read_orc(FILE).to_csv('table.csv', index=False)"}}}},
    {"an Avro file",
     [](InputFile& f) { return starts(f, {"Obj\1"}); },
     {{{tables, "convert it with polars.read_avro(FILE).write_csv('table.csv')"}}}},
    {"an SQLite database",
     [](InputFile& f) { return starts(f, {"SQLite format 3\0"sv}); },
     {{{tables, "export a table with: sqlite3 -header -csv FILE 'select * from TABLE' >table.csv"}}}},
    {"an R data file",
     [](InputFile& f) { return binary_starts(f, {"RDX2\n", "RDX3\n", "X\n\0\0\0"sv}); },
     {{{tables, "open it in R with load or readRDS, and call write.csv with row.names = FALSE"}}}},
    {"an SPSS file",
     [](InputFile& f) { return binary_starts(f, {"$FL2", "$FL3"}); },
     {{{tables, "convert it with pandas.read_spss(FILE).to_csv('table.csv', index=False)"}}}},
    {"a Stata file",
     [](InputFile& f) { return starts(f, {"<stata_dta>", "q\2\1\0"sv, "r\2\1\0"sv, "s\2\1\0"sv}); },
     {{{tables, "convert it with pandas.read_stata(FILE).to_csv('table.csv', index=False)"}}}},
    {"a SAS file",
     [](InputFile& f) {
       return has_at(f, 12, {"\xC2\xEA\x81\x60"}) || starts(f, {"HEADER RECORD*******LIB"});
     },
     {{{tables, "convert it with pandas.read_sas(FILE).to_csv('table.csv', index=False)"}}}},
    {"a MATLAB 7.3 file",
     [](InputFile& f) { return binary_starts(f, {"MATLAB 7.3 MAT-file"}); },
     {{{arrays, "write each array with MATLAB's writematrix, or read it with h5py and numpy.save its .T"}}}},
    {"a MATLAB file",
     [](InputFile& f) { return binary_starts(f, {"MATLAB 5.0 MAT-file"}); },
     {{{arrays, "read it with scipy.io.loadmat, and numpy.save each array"}}}},
    {"an HDF5 file",
     [](InputFile& f) { return starts(f, {"\x89HDF\r\n\x1A\n"}); },
     {{{arrays, "read it with h5py, and numpy.save each array"}, keras_to_onnx}}},
    {"a NetCDF file",
     [](InputFile& f) { return starts(f, {"CDF\1", "CDF\2", "CDF\5"}); },
     {{{arrays, "read it with xarray.open_dataset, and numpy.save each array"}}}},
    {"a Python pickle",
     [](InputFile& f) { return starts(f, {"\x80\2", "\x80\3", "\x80\4", "\x80\5"}); },
     {{{arrays, "if you trust it, load it in Python, and numpy.save its arrays or call its table's to_csv"},
       {{model}, "if you trust it, load it in Python and export it to ONNX, as with torch.onnx.export"}}}},
    {"a safetensors file",
     [](InputFile& f) { return has_at(f, 4, {"\0\0\0\0{\""sv}); },
     {{{arrays, "read it with safetensors.numpy.load_file, and numpy.save each array"}, torch_to_onnx}}},
    {"a TensorFlow Lite model",
     [](InputFile& f) { return has_at(f, 2, {"\0\0TFL3"sv}); },
     {{{{model}, "convert it to ONNX with tf2onnx"}}}},
    {"a FANN network", [](InputFile& f) { return starts(f, {"FANN_FLO_", "FANN_FIX_"}); }},

    {"an image",
     [](InputFile& f) {
       return starts(f, {"\x89PNG", "\xFF\xD8\xFF", "GIF87a", "GIF89a", "II*\0"sv, "MM\0*"sv}) ||
              binary_starts(f, {"BM", "P5\n", "P6\n"}) || (starts(f, {"RIFF"}) && has_at(f, 8, {"WEBP"}));
     },
     {{images_to_arrays, {{matrix}, "load it, as with Pillow, and numpy.save one channel of it"}}}},
    {"a PDF or RTF document",
     [](InputFile& f) { return starts(f, {"%PDF-", "{\\rtf"}); },
     {{{tables, "copy its table to a spreadsheet, and save that as CSV UTF-8"}}}},
    {"UTF-32 text",
     [](InputFile& f) { return starts(f, {"\xFF\xFE\0\0"sv, "\0\0\xFE\xFF"sv}); },
     {{{tables, "convert it with 'iconv -f UTF-32 -t UTF-8'"}}}},
    {"UTF-16 text",
     [](InputFile& f) { return starts(f, {"\xFF\xFE", "\xFE\xFF"}); },
     {{{tables, "save it as CSV UTF-8, or convert it with 'iconv -f UTF-16 -t UTF-8'"}}}},

    {"an ONNX model",
     is_onnx,
     {{{{data_set}, "a model comes straight after 'predict', or after --resume"},
       {{layer_list}, "price it with --model"}}},
     {model}},
    {"a NumPy array", is_npy, {}, arrays},
    {"an IDX array", has_sound_idx_header, {}, arrays},
    // Only as text, because a model's description might mention the format.
    {"a Matrix Market file", [](InputFile& f) { return is_matrix_market(f) && !is_binary(f); }, {}, arrays},
    {"FANN training data", is_only_fann, {}, {data_set}},

    {"a web page",
     [](InputFile& f) { return text_starts(f, {"<!doctype html", "<html", "<head>", "<!--"}); },
     {{{anything,
        "if it was saved in place of a file, download that from the page's Raw or Download link"}}}},
    {"XML or an HTML table",
     [](InputFile& f) { return text_starts(f, {"<?xml", "<table"}); },
     {{{tables, "read it with pandas.read_xml or read_html, and call to_csv with index=False"}}}},
    {"JSON",
     is_json,
     {{{tables,
        "convert it with pandas.read_json(FILE).to_csv('table.csv', index=False), and give read_json "
        "lines=True if each line is a record"}}}},
    {"LIBSVM text",
     is_libsvm,
     {{{arrays,
        "read it with x, y = sklearn.datasets.load_svmlight_file(FILE), and numpy.save x.toarray() and y"}}}},
    {"text",
     [](InputFile& f) { return !f.peek(1).empty() && !is_binary(f); },
     {{{{model}, "a model comes straight after 'predict', and a layer list after --topology"}}},
     tables},
});

}  // namespace

const FileKind* kind_of(InputFile& file) {
  const auto* const found =
      std::ranges::find_if(kinds, [&](const FileKind& kind) { return kind.matches(file); });
  return found == kinds.end() ? nullptr : found;
}

}  // namespace dapsim
