#define container_of(p, type, member) ({ void *__p = (p); (type *)(__p - __builtin_offsetof(type, member)); })
#define list_for_each_entry(pos, head, member) \
  for (pos = container_of((head)->next, typeof(*pos), member); &pos->member != (head); \
       pos = container_of(pos->member.next, typeof(*pos), member))
#define READ_ONCE(x) (*(const volatile typeof(x) *)&(x))
#define __init __attribute__((section(".init")))
#define DEFINE_LOCK(name) struct lock name = {0}
struct list_head { struct list_head *next; };
struct lock { int held; };
struct device { int id; struct list_head node; struct device *parent; };
struct ops { int (*probe)(struct device *); };
static DEFINE_LOCK(/*=lock*/big_lock);
static int /*>__init*/__init /*=probe*/probe(struct device *new) {
  struct device *d;
  __auto_type class = new;
  /*>list_for_each_entry*/list_for_each_entry(d, &new->node, /*>device::node*/node) { d->/*>device::id write*/id = 0; }
  asm volatile("" : "=r"(d->/*>device::id*/id));
  switch (d->id) { case 1 ... 3: /*>lock*/big_lock./*>lock::held*/held++; }
  return container_of(&d->node, struct device, node)->/*>device::id*/id + READ_ONCE(d->parent)->/*>device::id*/id +
         class->/*>device::id*/id + (d ?: new)->/*>device::id*/id;
}
static const struct ops ops = {./*>ops::probe write*/probe = /*>probe read*/probe};
