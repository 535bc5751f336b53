namespace lib {
namespace v1 { int /*=old*/f(); }
inline namespace v2 { int /*=current*/f(); struct Key {}; }
namespace v2 { int /*=reopened*/g(); }
void /*=outer*/use(Key);
}
int a = lib::/*>current*/f() + lib::v1::/*>old*/f() + lib::v2::/*>current*/f() + lib::/*>reopened*/g();
void h(lib::Key k) { /*>outer*/use(k); }
