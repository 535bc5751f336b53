namespace geo {
struct Point { friend int /*=hidden*/norm(Point) { return 0; } };
enum Axis { x };
template <class T> struct Box {};
void /*=point*/draw(Point *); void /*=axis*/draw(Axis);
template <class T> void /*=any_type*/paint(T);
}
template <class T> struct List {};
struct Dot : geo::Point {};
void /*=global*/draw(...);
void f(Dot d, List<geo::Point> l) {
  /*>point*/draw(&d); /*>axis*/draw(geo::x); /*>hidden*/norm(d); /*>any_type*/paint(l);
  (/*>global*/draw)(&d);
}
struct Canvas { void draw(...); void g(Dot d) { /*>Canvas::draw*/draw(&d); } };
