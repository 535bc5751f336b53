# The repos that tine sync follows. docs/forks.md describes this file.
repos:
  - name: llvm
    url: https://github.com/llvm/llvm-project.git
    branches: [main]
    history: true
# To follow a whole organisation, as in docs/code-hosts.md:
# discover:
#   - github: https://github.com
#     org: acme
