# The repos that tine sync follows. docs/forks.md describes this file.
repos:
  - name: llvm
    url: https://github.com/llvm/llvm-project.git
    branches: [main]
    history: true
    link: https://github.com/llvm/llvm-project/blob/{revision}/{path}#L{line}
