# Sourced by the tests that run what the manual shows.

# sample PAGE LANGUAGE [TEXT]: prints the page's first block in that language that contains the text.
sample() {
  awk -v fence='```'"$2" -v text="${3-}" '
    inside && /^```/ { if (text == "" || index(block, text)) { found = 1; exit }; inside = 0 }
    inside { block = block $0 "\n" }
    $0 == fence { inside = 1; block = "" }
    END {
      if (found) printf "%s", block
      else print FILENAME " has no such block: " fence " " text >"/dev/stderr"
      exit !found
    }' "$1"
}
