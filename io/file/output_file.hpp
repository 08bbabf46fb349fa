// Writing files so that a failure never spoils what was there.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>

namespace dapsim {

/// Calls `write` on a temporary file beside `path`, and renames it once it is safely on the disk. A symbolic
/// link is followed, and a stream is written directly. Throws InputError if the file cannot be created, and
/// RunError if writing fails. If only the renaming fails, the file is kept, and the error says where.
void write_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_file(const std::filesystem::path& path, const std::string& bytes);

/// Throws InputError if `output` could not be written or is one of `inputs`. Call it before the work.
void check_output(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs);

/// Makes an empty file unless there is one, and returns whether it did: no other run can then take the name.
bool claim(const std::filesystem::path& path);

/// Claims a name beside `path`: m.WORD.onnx for m.onnx, or else m.WORD-2.onnx and so on.
std::filesystem::path claim_beside(const std::filesystem::path& path, std::string_view word);

/// Claims `path` itself if it is free, or else a name beside it. A stream is always free.
std::filesystem::path claim_or_beside(const std::filesystem::path& path, std::string_view word);

/// Whether a file can be made in `folder`.
bool is_writable(const std::filesystem::path& folder);

/// Whether `path` is a device, a pipe or standard output, which can be written but not replaced.
bool is_stream(const std::filesystem::path& path);

/// `text` as one field of a CSV file: quoted if need be, and behind an apostrophe if a spreadsheet would
/// take it for a formula.
std::string csv_field(std::string_view text);

}  // namespace dapsim
