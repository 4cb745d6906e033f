test_that("a file is written whole, or the old one stays", {
  path <- withr::local_tempfile(lines = "old")
  expect_refusal(
    write_onnx(nearest_neighbors(mpg ~ wt, mtcars), path), "export"
  )
  expect_identical(readLines(path), "old")
  fit <- cart(mpg ~ wt, mtcars)
  expect_refusal(write_onnx(fit, file.path(path, "inside")), "file")
  expect_identical(write_onnx(fit, path), path)
  expect_gt(file.size(path), 100)
})

test_that("whole numbers are written as the encoding's own guide has them", {
  expect_identical(number_field(1, 150), as.raw(c(0x08, 0x96, 0x01)))
  expect_identical(
    bytes_field(2, "testing"), c(as.raw(c(0x12, 7)), charToRaw("testing"))
  )
})

test_that("ONNX Runtime predicts as R does, for every part of a model", {
  skip_on_cran()
  skip_if_not(has_onnx(), "Python lacks onnx or onnxruntime")
  expect_cases_exported(onnx_engine)
})

test_that("ONNX Runtime predicts as R does, for random tables and models", {
  skip_on_cran()
  skip_if_not(has_onnx(), "Python lacks onnx or onnxruntime")
  expect_no_export_differs(1:40, onnx_engine)
})
