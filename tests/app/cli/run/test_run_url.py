"""`cobeq run --url`, against services that the tests start on the loopback address."""
import base64
import json
import os
import shutil
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer

from fee_suite import SUITE, FeeSuiteTest, fixture

EVIDENCE = "out/results/Fee.run.json"
TOKEN = "tok-4711-secret"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append((self.path, self.headers, json.loads(self.body)))
        try:
            self.server.answer(self)
        except OSError:  # cobeq has hung up.
            self.close_connection = True

    def send(self, text, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(text.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def right(request):
    request.send('{"fee": 1.8e1}' if "4999.99" in request.body else '{"fee": -0.0}')


class UrlTest(FeeSuiteTest):
    def serve(self, answer=right, kind=ThreadingHTTPServer, tls=None):
        self.server = kind(("127.0.0.1", 0), Handler)
        self.server.answer, self.server.requests = answer, []
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.over = threading.Event()
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        for step in (self.server.server_close, self.server.shutdown, self.over.set):
            self.addCleanup(step)
        return f"{'https' if tls else 'http'}://127.0.0.1:{self.server.server_port}"

    def statuses(self):
        return [one["status"] for one in self.read_json(EVIDENCE)["results"]]

    def test_each_fixture_is_posted_and_the_evidence_names_the_service(self):
        url = self.serve()
        self.assertEqual(self.summary("run", "out", "--url", url + "/v1/{decision}", "--build",
                                      "1.4.2")["passed"], 3)
        self.assertCountEqual([(path, headers["Content-Type"], body)
                               for path, headers, body in self.server.requests],
                              [("/v1/Fee", "application/json", one["given"])
                               for one in self.suite["fixtures"]])
        evidence = self.read_json(EVIDENCE)
        self.assertEqual((evidence["target"], evidence["build"]), (url + "/v1/Fee", "1.4.2"))

    def test_paths_nest_the_request_and_find_the_outputs(self):
        self.suite["paths"] = {"request": {"tier": "account.tier", "age": "holders[0].age"},
                               "response": {"fee": "charges[1].amount"}}
        self.save()
        url = self.serve(lambda request: request.send(
            '{"charges": [{}, {"amount": 18}]}' if "4999.99" in request.body else '{"fee": 0}'))
        done = self.cobeq("run", "out", "--url", url, status=1)
        self.assertEqual(self.server.requests[0][2],
                         {"account": {"tier": "P"}, "holders": [{"age": 17}],
                          "avgBalance": "10.00", "directDeposits": 0})
        self.assertEqual(self.statuses(), ["failed", "passed", "failed"])
        self.assertIn("fee is read from charges[1].amount", done.stdout)

    def test_a_fault_fails_its_fixture_and_the_run_goes_on(self):
        def drip(request):
            request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n")
            while not self.over.wait(0.1):
                request.wfile.write(b" ")

        def cut_short(request):
            request.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"fee": 18}')
            request.close_connection = True

        url = self.serve()
        for fault, cause in (
            (lambda request: request.send('{"fee": 18}', 500), "HTTP status 500"),
            (lambda request: request.send("", 307, Location=url), "not followed"),
            (lambda request: request.send("", 204), "not JSON"),
            (lambda request: request.send("<html>"), "<html>"),
            (lambda request: request.send("[18]"), "not an object"),
            (lambda request: request.send("{}"), 'fee: expected "18.00", got nothing'),
            (lambda request: request.send('{"fee": 18.000000000000000001}'), "got 18.0000"),
            (lambda request: setattr(request, "close_connection", True), "closed the connection"),
            (cut_short, "closed the connection"),
            (drip, "no answer within 2 s"),
        ):
            with self.subTest(cause):
                self.server.answer = lambda one: (fault if "4999.99" in one.body else right)(one)
                done = self.cobeq("run", "out", "--url", url, "--timeout", 2, status=1)
                self.assertIn(cause, done.stdout)
                self.assertEqual(self.statuses(), ["passed", "failed", "passed"])

    def test_requests_at_once_are_bounded_and_one_thread_is_enough(self):
        self.suite["fixtures"] += [fixture(f"more{at}", "R1", "1.00", 9, "0.00", 69)
                                   for at in range(10)]
        self.save()
        three, slots = threading.Barrier(3), threading.Semaphore(3)

        def in_threes(request):
            if not slots.acquire(blocking=False):
                return request.send("too many", 429)
            if len(self.server.requests) > 1:
                three.wait(20)
            slots.release()
            right(request)

        self.cobeq("run", "out", "--url", self.serve(in_threes), "--jobs", 3)
        self.cobeq("run", "out", "--url", self.serve(kind=HTTPServer))

    def test_no_secret_is_kept_even_if_the_service_repeats_it(self):
        def echo(request):
            seen = f"{request.headers['X-Token']} {request.headers['Authorization']} {request.path}"
            request.send(json.dumps({"fee": seen}), 401 if "4999.99" in request.body else 200)

        url = self.serve(echo).replace("//", "//svc:hunter%3A22@") + "/fee?key=query-secret"
        done = self.cobeq("run", "out", "--url", url, "--header", "X-Token=FEE_TOKEN", "--junit",
                          "junit.xml", status=1, env={**os.environ, "FEE_TOKEN": TOKEN})
        path, headers, _ = self.server.requests[0]
        basic = base64.b64encode(b"svc:hunter:22").decode()
        self.assertEqual((path, headers["X-Token"], headers["Authorization"]),
                         ("/fee?key=query-secret", TOKEN, f"Basic {basic}"))
        kept = "".join([done.stdout, done.stderr, (self.folder / EVIDENCE).read_text(),
                        (self.folder / "junit.xml").read_text()])
        self.assertIn("HTTP status 401", kept)
        for secret in (TOKEN, "hunter", basic, "query-secret"):
            self.assertNotIn(secret, kept)

    def test_a_badly_described_target_is_asked_nothing(self):
        url = self.serve()
        for options, words in (
            ([url.removeprefix("http://")], "must start with http://"),
            ([url + "/a b"], "has a space"),
            ([url, "--header", f"X-Token: {TOKEN}"], "must be NAME=VARIABLE"),
            ([url, "--header", f"X-Token={TOKEN}"], "empty or not set"),
            ([url, "--header", "X-Token=TWO_LINES"], "line end"),
            ([url, "--ca-file", SUITE], "not https"),
            ([url, "--command", "cat"], "one target"),
        ):
            errors = self.cobeq("run", "out", "--url", *options, status=2,
                                env={**os.environ, "TWO_LINES": "a\r\nb: c"}).stderr
            self.assertIn(words, errors)
            self.assertNotIn(TOKEN, errors)
        self.assertEqual(self.server.requests, [])

    def test_a_service_that_is_not_there_leaves_no_evidence(self):
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            done = self.cobeq("run", "out", "--url",
                              f"http://127.0.0.1:{unheard.getsockname()[1]}", status=2)
        self.assertIn("cannot reach", done.stderr)
        self.assertFalse((self.folder / EVIDENCE).exists())

    def test_a_service_that_dies_between_suites_fails_the_later_one(self):
        def last_words(request):
            if len(self.server.requests) == 3:
                self.server.shutdown()
                self.server.socket.shutdown(socket.SHUT_RDWR)
            right(request)

        shutil.copy(self.folder / SUITE, self.folder / "out/fixtures/Later.fixtures.json")
        summary = self.summary("run", "out", "--url", self.serve(last_words), "--jobs", 1, status=1)
        self.assertEqual((summary["passed"], summary["failed"]), (3, 3))

    def serve_with_certificate(self, name):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=fees", "-addext",
                        f"subjectAltName={name}", "-keyout", "key.pem", "-out", "ca.pem"],
                       cwd=self.folder, check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "ca.pem", self.folder / "key.pem")
        return self.serve(tls=tls)

    def test_https_needs_a_trusted_certificate_for_the_host(self):
        url = self.serve_with_certificate("IP:127.0.0.1")
        self.assertIn("is not trusted", self.cobeq("run", "out", "--url", url, status=2).stderr)
        self.assertEqual(self.server.requests, [])
        self.cobeq("run", "out", "--url", url, "--ca-file", "ca.pem")
        url = self.serve_with_certificate("DNS:fees.example")
        done = self.cobeq("run", "out", "--url", url, "--ca-file", "ca.pem", status=2)
        self.assertIn("mismatch", done.stderr)
