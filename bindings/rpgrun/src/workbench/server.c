/* Checking and answering HTTP requests. */
#include "workbench/server.h"

#include "platform.h"
#include "rpg/internal/embedded.h"
#include "support.h"

#include <civetweb.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define TOKEN_BYTES 16
#define TOKEN_LENGTH ((size_t)2 * TOKEN_BYTES)
#define LARGEST_COMMAND 16384
#define WAIT_SECONDS 0.001

extern const rpg_embedded_file rpg_workbench_page[], rpg_workbench_view_library[];

struct server {
  char token[TOKEN_LENGTH + 1];
  char *address;
  atomic_int port;
  struct mg_context *civetweb;
  atomic_bool is_stopping;

  mutex *command_lock; /* held by the thread whose command is waiting */
  _Atomic(json_t *) message;
  json_t *answer; /* set before `message` is cleared */
};

/* ---- Responses. Each gives its status, which tells CivetWeb that it has been sent. ---- */

static int respond(struct mg_connection *connection, int status, const char *type, const void *body,
                   size_t size) {
  mg_printf(connection,
            "HTTP/1.1 %d %s\r\n"
            "Content-Type: %s; charset=utf-8\r\n"
            "Content-Length: %lu\r\n"
            "Content-Security-Policy: default-src 'self'; img-src data:; base-uri 'none'; "
            "form-action 'none'; frame-ancestors 'none'\r\n"
            "X-Content-Type-Options: nosniff\r\n"
            "Referrer-Policy: same-origin\r\n"
            "Cache-Control: no-store\r\n"
            "Connection: close\r\n\r\n",
            status, mg_get_response_code_text(connection, status), type, (unsigned long)size);
  mg_write(connection, body, size);
  return status;
}

static int refuse(struct mg_connection *connection, int status, const char *why) {
  return respond(connection, status, "text/plain", why, strlen(why));
}

static int send_file(struct mg_connection *connection, const char *path) {
  const rpg_embedded_file *file = rpg_find_embedded(rpg_workbench_page, path);
  file = file ? file : rpg_find_embedded(rpg_workbench_view_library, path);
  return file ? respond(connection, 200, mg_get_builtin_mime_type(path), file->bytes, file->size)
              : refuse(connection, 404, "There is no such file.\n");
}

/* ---- Commands ---- */

static json_t *await_answer(server *serving, json_t *message) {
  lock_mutex(serving->command_lock);
  serving->answer = NULL;
  serving->message = message;
  while (serving->message && !serving->is_stopping)
    sleep_seconds(WAIT_SECONDS);
  json_t *answer = serving->answer;
  unlock_mutex(serving->command_lock);
  return answer;
}

void answer_commands(server *serving, answer_fn *answer, void *context) {
  const json_t *message = serving->message;
  if (message) {
    serving->answer = answer(context, message);
    serving->message = NULL;
  }
}

static json_t *read_command(struct mg_connection *connection, size_t size) {
  char *text = allocate(size + 1);
  size_t length = 0;
  for (int got; length < size && (got = mg_read(connection, text + length, size - length)) > 0;)
    length += (size_t)got;
  json_t *message = json_loadb(text, length, 0, NULL);
  free(text);
  return message;
}

static int take_command(server *serving, struct mg_connection *connection, long long size) {
  if (size < 0)
    return refuse(connection, 411, "A command needs a Content-Length.\n");
  json_t *message = read_command(connection, (size_t)size);
  if (!message)
    return refuse(connection, 400, "A command is a JSON object.\n");
  json_t *answer = await_answer(serving, message);
  char *text = json_dumps(answer, JSON_COMPACT | JSON_REAL_PRECISION(15));
  int status = text ? respond(connection, 200, "application/json", text, strlen(text))
                    : refuse(connection, 503, "The workbench is closing, or out of memory.\n");
  free(text);
  json_decref(answer);
  json_decref(message);
  return status;
}

/* ---- Who may ask ---- */

/* A page elsewhere can point a name of its own at loopback, but cannot hide that name. */
static bool names_this_server(const server *serving, const char *scheme, const char *header) {
  const char *const hosts[] = {"127.0.0.1", "localhost"};
  bool matches = false;
  for (size_t i = 0; header && i < sizeof hosts / sizeof *hosts; i++) {
    char *expected = format_text("%s%s:%d", scheme, hosts[i], (int)serving->port);
    matches |= strcmp(header, expected) == 0;
    free(expected);
  }
  return matches;
}

/* What follows "/TOKEN/", or null. The time it takes does not tell how much of a guess is right. */
static const char *path_behind_token(const server *serving, const char *path) {
  if (!path || strlen(path) < TOKEN_LENGTH + 2 || path[TOKEN_LENGTH + 1] != '/')
    return NULL;
  unsigned difference = 0;
  for (size_t i = 0; i < TOKEN_LENGTH; i++)
    difference |= (unsigned char)(path[i + 1] ^ serving->token[i]);
  return difference == 0 ? path + TOKEN_LENGTH + 2 : NULL;
}

static int handle_request(struct mg_connection *connection) {
  const struct mg_request_info *asked = mg_get_request_info(connection);
  server *serving = asked->user_data;
  const char *origin = mg_get_header(connection, "Origin");
  const char *path = path_behind_token(serving, asked->local_uri);
  if (!names_this_server(serving, "", mg_get_header(connection, "Host")))
    return refuse(connection, 403, "Wrong Host.\n");
  if (origin && !names_this_server(serving, "http://", origin))
    return refuse(connection, 403, "Wrong Origin.\n");
  if (!path)
    return refuse(connection, 403,
                  "Wrong token. A workbench that is restarted has a new address: open the one that "
                  "it gave.\n");
  if (asked->content_length > LARGEST_COMMAND)
    return refuse(connection, 413, "The request is too large.\n");
  if (strcmp(asked->request_method, "GET") == 0)
    return send_file(connection, *path ? path : "index.html");
  if (strcmp(asked->request_method, "POST") == 0 && strcmp(path, "command") == 0)
    return take_command(serving, connection, asked->content_length);
  return refuse(connection, 405, "Files are for GET, and commands for POST.\n");
}

/* ---- Starting and stopping ---- */

static bool make_token(server *serving) {
  unsigned char bytes[TOKEN_BYTES];
  if (!fill_with_secret_bytes(bytes, sizeof bytes))
    return false;
  for (size_t i = 0; i < sizeof bytes; i++)
    snprintf(serving->token + 2 * i, sizeof "00", "%02x", bytes[i]);
  return true;
}

static char *listen_on(server *serving, unsigned port) {
  char *place = format_text("127.0.0.1:%u", port);
  const char *settings[] = {"listening_ports",    place,  "num_threads", "12", "tcp_nodelay", "1",
                            "request_timeout_ms", "5000", NULL};
  const struct mg_callbacks callbacks = {.begin_request = handle_request};
  struct mg_server_port bound = {0};
  serving->civetweb = mg_start(&callbacks, serving, settings);
  if (serving->civetweb && mg_get_server_ports(serving->civetweb, 1, &bound) == 1)
    serving->port = bound.port;
  char *failure =
      serving->port != 0
          ? NULL
          : format_text("cannot listen on %s: if it is in use, choose another port", place);
  free(place);
  return failure;
}

char *start_server(unsigned port, server **started) {
  server *serving = allocate(sizeof *serving);
  serving->command_lock = new_mutex();
  mg_init_library(0);
  char *failure = make_token(serving)
                      ? listen_on(serving, port)
                      : copy_text("the system gives no random bytes for the workbench's token");
  if (failure) {
    stop_server(serving);
    return failure;
  }
  serving->address = format_text("http://127.0.0.1:%d/%s/", (int)serving->port, serving->token);
  *started = serving;
  return NULL;
}

void stop_server(server *serving) {
  if (!serving)
    return;
  serving->is_stopping = true;
  mg_stop(serving->civetweb);
  mg_exit_library();
  free_mutex(serving->command_lock);
  free(serving->address);
  free(serving);
}

const char *server_address(const server *serving) { return serving->address; }
