struct Other { int major; };
struct Target {
  using Version = struct { int /*=major*/major; };
  using Kind = enum { /*=thin*/Thin, Fat };
  Version version;
};
using Link = struct Node { int /*=next*/next; } *;
int f(Target t, Link l, Node n) {
  t.version./*>major write*/major = Target::/*>thin*/Thin;
  return l->/*>next*/next + n./*>next*/next;
}
