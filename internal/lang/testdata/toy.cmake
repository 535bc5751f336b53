option(TOY_FAST "set(NOT_THIS 1)" ON)  # => variable TOY_FAST
set(SOURCES a.c)                       # => variable SOURCES
set(SOURCES ${SOURCES} b.c)
set(${prefix}_DIR here)
#[[
function(commented)
]]
FUNCTION (add_toy_library name)        # => function add_toy_library +3
  set(kind STATIC)                     # => variable add_toy_library::kind
  add_library(${name} ${kind})
ENDFUNCTION()
add_toy_library(
  ToyCore                              # => other ToyCore
  a.c
macro(after_missing_parenthesis)       # => macro after_missing_parenthesis +1
endmacro()
