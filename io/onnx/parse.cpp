#include <dapsim/io/onnx/parse.hpp>

#include <exception>

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <dapsim/io/file/file_kind.hpp>
#include <dapsim/simulator/base/error.hpp>

namespace dapsim::onnx_io {
namespace {

constexpr std::string_view too_large = "it is larger than ONNX's limit of 2 GiB";

/// Feeds the parser, and stops if the messages take far more memory than weights would: two bytes of a file
/// can stand for an empty message of two hundred.
class Source final : public google::protobuf::io::CopyingInputStream {
 public:
  Source(InputFile& file, const google::protobuf::Arena& arena) : file_(&file), arena_(&arena) {}

  int Read(void* buffer, int size) override {
    constexpr std::uint64_t allowance_bytes = std::uint64_t{64} << 20;
    constexpr std::uint64_t max_growth = 8;
    try {
      const std::string_view bytes = file_->read(file_->peek(static_cast<Index>(size)).size());
      bytes_read_ += bytes.size();
      if (bytes_read_ > max_model_bytes) file_->whole().fail(too_large);
      if (arena_->SpaceAllocated() > allowance_bytes + max_growth * bytes_read_) {
        file_->whole().fail("it has far more parts than any model that dapsim can run");
      }
      return static_cast<int>(bytes.copy(static_cast<char*>(buffer), bytes.size()));
    } catch (const InputError&) {
      failure_ = std::current_exception();  // protobuf is not written to be unwound
      return -1;
    }
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  InputFile* file_;
  const google::protobuf::Arena* arena_;
  std::uint64_t bytes_read_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

const onnx::ModelProto& parse_model(const std::filesystem::path& path, google::protobuf::Arena& arena) {
  InputFile file = open_as(Content::model, path);
  std::error_code unknown;
  if (std::filesystem::file_size(path, unknown) > max_model_bytes && !unknown) file.whole().fail(too_large);

  Source source(file, arena);
  google::protobuf::io::CopyingInputStreamAdaptor stream(&source);
  auto* model = onnx::ModelProto::default_instance().New(&arena);
  const bool parsed = model->ParseFromZeroCopyStream(&stream);
  source.rethrow_failure();
  if (!parsed || !model->has_graph())
    file.whole().fail("it is not an ONNX model, or it is damaged or cut short");
  return *model;
}

}  // namespace dapsim::onnx_io
