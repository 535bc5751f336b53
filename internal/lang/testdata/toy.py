LIMIT = 3                                  # => variable LIMIT
LIMIT = 4
table = dict(                              # => variable table
    key=1,
)
class Runner(base.Task, Box[int, str], metaclass=Meta):  # => class Runner +14 : base::Task Box
    """Text.

def in_a_string():
    """
    retries: int = 0                       # => field Runner::retries

    @cached
    async def run(self):                   # => method Runner::run +6
        self.state = f"{self.retries} {{"  # => field Runner::state
        self.state = 2
        local = 1
# A comment in the first column.
        def inner(): pass                  # => function Runner::run::inner
        return local == 1
if LIMIT == 3:
    broken = (                             # => variable broken
def after():                               # => function after +1
    pass
