struct Pen { int width; }; struct Box { int width; struct Pen pen; struct Pen pens[2]; };
struct Box all[] = {{./*>Box::width write*/width = 1}, [2] = {.pen = {./*>Pen::width*/width = 1}}, [3].pen./*>Pen::width*/width = 1};
struct Box one = {1, {./*>Pen::width*/width = 1}, {[0 ... 1] = {./*>Pen::width*/width = 2}}};
struct Box after = {.width = 1, {./*>Pen::width*/width = 1}};
struct Box old = {/*>Box::width write*/width: 1};
void f(struct Box *b) { *b = (struct Box){./*>Box::width*/width = 1}; b->pen = (struct Pen){./*>Pen::width*/width = 1}; }
struct Pair { struct Pen first; struct Box second; };
struct Nest { struct Pair pair; struct Pen last; } nest = {.pair.first = {0}, {./*>none UnknownType*/width = 1}};
