dapsim_layer(mlp
  block_size.cpp conjugate_gradient.cpp cost.cpp dataset.cpp defaults.cpp descent.cpp image.cpp layouts.cpp loss.cpp
  memory_plan.cpp model.cpp network.cpp network_text.cpp optimiser.cpp passes.cpp random.cpp recipe.cpp scaling.cpp survey.cpp
  score.cpp sharing.cpp starts.cpp synthetic_digits.cpp trainer.cpp training.cpp
  layers/convolution.cpp layers/dense.cpp layers/dropout.cpp layers/pooling.cpp layers/reshape.cpp)
target_link_libraries(dapsim_mlp PUBLIC dapsim::kernels PRIVATE ZLIB::ZLIB)
