/* The lexer for rewriting scripts. */
#include "compiler/tokens.h"

#include <string.h>

static char byte_at(rpg_bytes text, size_t at) {
  return (char)(at < text.size ? text.data[at] : '\0');
}

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static bool is_of_a_name(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
         is_digit(byte) || (unsigned char)byte >= 0x80;
}

/* The length of the long bracket, such as `[==[` or `]]`, that stands at `at`; or 0. */
static size_t long_bracket(rpg_bytes text, size_t at, char bracket) {
  if (byte_at(text, at) != bracket)
    return 0;
  size_t last = at + 1;
  while (byte_at(text, last) == '=')
    last++;
  return byte_at(text, last) == bracket ? last + 1 - at : 0;
}

static size_t end_of_long_text(rpg_bytes text, size_t at) {
  size_t length = long_bracket(text, at, '[');
  for (at += length; at < text.size; at++)
    if (long_bracket(text, at, ']') == length)
      return at + length;
  return text.size;
}

static size_t end_of_quoted_text(rpg_bytes text, size_t at) {
  char quote = text.data[at];
  for (at++; at < text.size; at += text.data[at] == '\\' ? 2 : 1)
    if (text.data[at] == quote)
      return at + 1;
  return text.size;
}

static size_t end_of_line(rpg_bytes text, size_t at) {
  while (at < text.size && text.data[at] != '\n' && text.data[at] != '\r')
    at++;
  return at;
}

static size_t skip_spaces_and_comments(rpg_bytes text, size_t at) {
  for (;;) {
    char byte = byte_at(text, at);
    if (byte == ' ' || (byte >= '\t' && byte <= '\r'))
      at++;
    else if (byte != '-' || byte_at(text, at + 1) != '-')
      return at;
    else if (long_bracket(text, at + 2, '[') > 0)
      at = end_of_long_text(text, at + 2);
    else
      at = end_of_line(text, at);
  }
}

static rpg_token_kind kind_of_word(const char *word, size_t length) {
  static const struct {
    char text[sizeof "function"];
    rpg_token_kind kind;
  } keywords[] = {
      {"end", RPG_TOKEN_END},
      {"local", RPG_TOKEN_STATEMENT},
      {"function", RPG_TOKEN_FUNCTION},
      {"if", RPG_TOKEN_IF},
      {"then", RPG_TOKEN_THEN},
      {"return", RPG_TOKEN_STATEMENT},
      {"and", RPG_TOKEN_OTHER},
      {"or", RPG_TOKEN_OTHER},
      {"not", RPG_TOKEN_OTHER},
      {"for", RPG_TOKEN_STATEMENT},
      {"in", RPG_TOKEN_IN},
      {"do", RPG_TOKEN_DO},
      {"else", RPG_TOKEN_ELSE},
      {"elseif", RPG_TOKEN_ELSEIF},
      {"true", RPG_TOKEN_VALUE},
      {"false", RPG_TOKEN_VALUE},
      {"nil", RPG_TOKEN_VALUE},
      {"while", RPG_TOKEN_WHILE},
      {"repeat", RPG_TOKEN_REPEAT},
      {"until", RPG_TOKEN_UNTIL},
      {"break", RPG_TOKEN_STATEMENT},
      {"goto", RPG_TOKEN_STATEMENT},
  };
  for (size_t i = 0; length < sizeof keywords->text && i < sizeof keywords / sizeof *keywords; i++)
    if (keywords[i].text[0] == word[0] && keywords[i].text[length] == '\0' &&
        memcmp(keywords[i].text, word, length) == 0)
      return keywords[i].kind;
  return RPG_TOKEN_NAME;
}

/* The sign of an exponent cuts a number in three, which changes no statement. */
static rpg_token word_at(rpg_bytes text, size_t start) {
  bool is_number = is_digit(text.data[start]);
  size_t end = start;
  while (is_of_a_name(byte_at(text, end)) || (is_number && byte_at(text, end) == '.'))
    end++;
  return (rpg_token){is_number ? RPG_TOKEN_VALUE : kind_of_word(text.data + start, end - start),
                     start, end};
}

rpg_token rpg_next_token(rpg_bytes text, size_t from) {
  size_t start = skip_spaces_and_comments(text, from);
  if (start >= text.size)
    return (rpg_token){RPG_TOKEN_NONE, text.size, text.size};
  if (is_of_a_name(text.data[start]))
    return word_at(text, start);
  if (long_bracket(text, start, '[') > 0)
    return (rpg_token){RPG_TOKEN_VALUE, start, end_of_long_text(text, start)};
  if (text.data[start] == ':' && byte_at(text, start + 1) == ':')
    return (rpg_token){RPG_TOKEN_LABEL_MARK, start, start + 2};
  if (text.data[start] == '.' && byte_at(text, start + 1) == '.')
    return byte_at(text, start + 2) == '.' ? (rpg_token){RPG_TOKEN_OTHER, start, start + 3}
                                           : (rpg_token){RPG_TOKEN_CONCATENATION, start, start + 2};
  switch (text.data[start]) {
  case '"':
  case '\'':
    return (rpg_token){RPG_TOKEN_VALUE, start, end_of_quoted_text(text, start)};
  case ']':
    return (rpg_token){RPG_TOKEN_VALUE, start, start + 1};
  case '{':
    return (rpg_token){RPG_TOKEN_OPENING_BRACE, start, start + 1};
  case '}':
    return (rpg_token){RPG_TOKEN_CLOSING_BRACE, start, start + 1};
  case ')':
    return (rpg_token){RPG_TOKEN_CLOSING_PARENTHESIS, start, start + 1};
  case ';':
    return (rpg_token){RPG_TOKEN_SEMICOLON, start, start + 1};
  default:
    return (rpg_token){RPG_TOKEN_OTHER, start, start + 1};
  }
}
