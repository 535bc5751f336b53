enum Plain { one, two = /*>one*/one + 1 };
enum class Scoped { one, two = /*>Scoped::one*/one };
struct S { enum { three }; enum class Late : int; };
enum class S::Late : int { four };
int a = Plain::/*>two*/two + S::/*>S::three*/three + int(Scoped::/*>Scoped::two*/two) + int(S::Late::/*>S::Late::four*/four);
