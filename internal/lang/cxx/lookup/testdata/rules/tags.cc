struct /*=tag*/stat { int size; };
int /*=function*/stat(struct /*>tag*/stat *);
int f() { struct /*>tag*/stat s; return /*>function*/stat(&s) + s./*>stat::size*/size; }
struct Node { struct /*>later*/Edge *edge; };
struct /*=later*/Edge { int weight; };
int g(Node n) { return n.edge->/*>Edge::weight*/weight; }
