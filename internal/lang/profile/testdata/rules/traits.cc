#include <type_traits>
struct A { int n; };
struct B { int n; };
struct C : A { C(const C &); };
template <bool Holds> using Pick = std::conditional_t<Holds, A, B>;
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> void /*=integer*/g(T);
template <class T, std::enable_if_t<!std::is_integral_v<T>, int> = 0> void /*=other*/g(T);
void /*=yes*/tag(std::true_type); void /*=no*/tag(std::false_type);
void f(std::conditional_t<false, A, B> x, std::decay_t<const A &> d, std::remove_pointer_t<B *> p) {
  x./*>B::n*/n; d./*>A::n*/n; p./*>B::n*/n; /*>integer*/g(1); /*>other*/g(1.0); /*>yes*/tag(std::is_pointer<A *>()); /*>no*/tag(std::is_enum<A>{});
  Pick<std::is_base_of_v<A, C>>()./*>A::n*/n; Pick<std::is_same<A, const A>::value>()./*>B::n*/n;
  Pick<std::is_trivially_copyable_v<C>>()./*>B::n*/n; Pick<std::is_convertible_v<C *, A *>>()./*>A::n*/n;
  Pick<std::is_array_v<A[]>>()./*>A::n*/n;
}
