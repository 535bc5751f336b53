#map = affine_map<(d0) -> (d0)>          // => typedef map
!pair = tuple<i32, i32>                  // => typedef pair
module @outer {                          // => namespace outer
  memref.global "private" @table : memref<2xi8> // => variable table
  func.func private @outside(i32) -> i32 // => function outside declaration
  // func.func @commented() {
  func.func @long(%a: i32,               // => function long +5
                  %b: i32)
      -> i32 {
    %c = func.call @outside(%a) {note = "}"} : (i32) -> i32
    return %c : i32
  }
  llvm.func @short() { return }          // => function short
}
