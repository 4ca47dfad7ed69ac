"""Talks to `kshelf lsp` as an editor does. $KSHELF is the program, and tests/support is on the module path."""

import json
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote, urlparse

from lsp_client import Client, Json, framed, point

PROGRAM = os.environ["KSHELF"]
DEMO = Path(__file__).parents[3] / "resources" / "demo-kb"
SOFTMAX = "examples/samples/softmax/row_softmax_impl.py"
CURSOR = "‸"
KERNEL = """import pypto_pro.language as dsl

TILE = dsl.TileType(shape=[8, 64], dtype=dsl.DT_FP32)


@dsl.jit(auto_mutex=True)
def grow(x: dsl.Tensor[[8, 64], dsl.DT_FP32], y: dsl.Tensor[[8, 64], dsl.DT_FP32]):
    sources = dsl.make_tile_group(type=TILE, addrs=0, mutex_ids=[3, 4])
    results = dsl.make_tile_group(type=TILE, addrs=4096, mutex_ids=[5])
    with dsl.section_vector():
        source = sources.next()
        result = results.next()
        dsl.load(source, x, [0, 0])
        dsl.exp(result, source)
        dsl.store(y, result, [0, 0])
"""
EVERYWHERE = {"start": point(0, 0), "end": point(10_000, 0)}


def point_of(text: str, part: str) -> Json:
    before = text[:text.index(part)]
    return point(before.count("\n"), len(before.rpartition("\n")[2]))


def applied(text: str, edits: list[Json]) -> str:
    lines = text.splitlines(keepends=True)

    def offset(place: Json) -> int:
        return sum(map(len, lines[:place["line"]])) + int(place["character"])

    for edit in sorted(edits, key=lambda each: -offset(each["range"]["start"])):
        text = text[:offset(edit["range"]["start"])] + edit["newText"] + text[offset(edit["range"]["end"]):]
    return text


def rules(diagnostics: list[Json]) -> list[str]:
    return [each["code"] for each in diagnostics]


class ServerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.uri = (self.folder / "核 grow.py").as_uri()

    def started(self, *arguments: str) -> Client:
        client = Client(PROGRAM, self.folder, *arguments)
        self.addCleanup(client.close)
        return client

    def ready(self, *arguments: str) -> Client:
        client = self.started(*arguments)
        client.initialize()
        return client

    def ask(self, client: Client, method: str, marked: str) -> Json:
        client.open(self.uri, marked.replace(CURSOR, ""))
        params = {"textDocument": {"uri": self.uri}, "position": point_of(marked, CURSOR)}
        return client.request("textDocument/" + method, params)["result"]

    def actions(self, client: Client, text: str, where: Json = EVERYWHERE, **context: Json) -> Json:
        client.open(self.uri, text)
        params = {"textDocument": {"uri": self.uri}, "range": where, "context": {"diagnostics": [], **context}}
        return client.request("textDocument/codeAction", params)["result"]

    def only_action(self, client: Client, text: str, title: str) -> str:
        """The text after the one action whose title has those words."""
        (action,) = (each for each in self.actions(client, text) if title in each["title"])
        return applied(text, action["edit"]["changes"][self.uri])

    def shelf(self) -> Path:
        """The demo as an ordinary knowledge base, in a folder where the server does not look for one."""
        kb = Path(shutil.copytree(DEMO, self.folder / ".shelf" / "kb"))
        topologies = json.loads((kb / "topology-map.json").read_text())
        del topologies["kernel_shelf_demo"]
        (kb / "topology-map.json").write_text(json.dumps(topologies))
        return kb

    def kshelf(self, *arguments: str) -> str:
        return subprocess.check_output([PROGRAM, *arguments], cwd=self.folder, stderr=subprocess.DEVNULL, text=True)


class LifeCycle(ServerTest):
    def test_requests_need_an_initialized_server_that_is_not_shut_down(self) -> None:
        client = self.started("--stdio")
        client.notify("textDocument/didOpen", {"textDocument": {"uri": self.uri, "text": KERNEL}})
        self.assertEqual(client.request("shutdown")["error"]["code"], -32002)
        self.assertTrue(client.initialize()["capabilities"]["hoverProvider"])
        self.assertEqual(client.request("initialize", {})["error"]["code"], -32600)
        self.assertEqual(client.request("$/anything")["error"]["code"], -32601)
        self.assertIsNone(client.request("shutdown")["result"])
        self.assertEqual(client.request("textDocument/hover", {})["error"]["code"], -32600)
        self.assertEqual(client.notifications, [])
        client.notify("exit")
        self.assertEqual(client.process.wait(), 0)

    def test_leaving_without_a_shutdown_is_an_error(self) -> None:
        client = self.ready()
        client.notify("exit")
        self.assertEqual(client.process.wait(), 1)
        self.assertEqual(self.ready().close(), 1)
        self.assertEqual(self.started("--kb", "nowhere").close(), 2)

    def test_a_cancelled_request_is_answered_once(self) -> None:
        client = self.ready()
        hover = {"method": "textDocument/hover", "params": {"textDocument": {"uri": self.uri}}}
        cancel = {"method": "$/cancelRequest", "params": {"id": "a"}}
        client.write(framed({"id": "a", **hover}) + framed({"id": "b", **hover}) + framed(cancel))
        first, second = client.response(), client.response()
        self.assertEqual((first["id"], first["error"]["code"], second["id"]), ("a", -32800, "b"))
        client.write(framed(cancel))
        self.assertIn("result", client.request("shutdown"))

    def test_a_malformed_message_gets_one_error_and_the_server_goes_on(self) -> None:
        client = self.ready()
        client.open(self.uri, KERNEL)
        bad_place = {"textDocument": {"uri": self.uri}, "position": point(-1, 0)}
        for data, code in [
            (framed(b"{"), -32700), (framed(b""), -32700), (framed(b'"\xff"'), -32700), (framed(b"[" * 9999), -32700),
            (framed(b"[]"), -32600), (framed(b'{"id": 1, "method": "shutdown"}'), -32600),
            (framed({"id": [], "method": "shutdown"}), -32600), (framed({"id": 1, "method": 2}), -32600),
            (framed({"id": 1, "method": "textDocument/hover", "params": 3}), -32602),
            (framed({"id": 1, "method": "textDocument/hover", "params": bad_place}), -32602),
            (b"Content-Length: many\r\n\r\n{}", -32700), (b"Content-Type: text\r\n\r\n{}", -32700),
            (b"Content-Length: 99999999999\r\n\r\n{}", -32700), (b"stray words\n" * 9999, -32700),
            (b"Content-Type: application/vscode-jsonrpc; charset=gbk\r\n" + framed(b"{}"), -32700),
        ]:
            with self.subTest(data[:60]):
                client.write(data + b"Content-Type: a/b; charset=utf8\r\n" + framed({"id": "next", "method": "none"}))
                self.assertEqual(client.response()["error"]["code"], code)
                self.assertEqual(client.response()["id"], "next")

    def test_a_malformed_edit_is_logged_and_changes_nothing(self) -> None:
        client = self.ready()
        client.open(self.uri, KERNEL.replace("dsl.exp", "dsl.expp"))
        client.notify("textDocument/didChange",
                      {"textDocument": {"uri": self.uri}, "contentChanges": [{"text": ""}, {"text": 1}]})
        self.assertEqual(client.read()["method"], "window/logMessage")
        self.assertIn("unknown-operation", rules(client.change(self.uri)))


class Diagnostics(ServerTest):
    def test_columns_count_in_the_agreed_encoding(self) -> None:
        start = '        _ = "核𝛼"; dsl.'
        text = "\ufeff" + KERNEL.replace("        dsl.exp", start + "expp").replace("\n", "\r\n")
        offers = [([], "utf-16", 2), (["utf-8", "utf-16"], "utf-8", 1), (["x", "utf-32"], "utf-32", 4)]
        for offered, agreed, size in offers:
            with self.subTest(agreed):
                client = self.started()
                result = client.initialize({"general": {"positionEncodings": offered}})
                self.assertEqual(result["capabilities"]["positionEncoding"], agreed)
                column = len(start.encode(agreed + ("-le" if size > 1 else ""))) // size
                (found,) = (each for each in client.open(self.uri, text) if each["code"] == "unknown-operation")
                self.assertEqual(found["range"], {"start": point(13, column), "end": point(13, column + 4)})
                self.assertEqual(client.change(self.uri, {"range": found["range"], "text": "exp"}), [])

    def test_a_finding_has_its_related_places_and_goes_with_its_document(self) -> None:
        client = self.ready()
        found = client.open(self.uri, KERNEL.replace("auto_mutex=True", "auto_mutex=False"))
        self.assertIn("unguarded-tile", rules(found))
        self.assertEqual(found[0]["relatedInformation"][0]["location"]["uri"], self.uri)
        client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})
        self.assertEqual(client.diagnostics(self.uri), [])

    def test_a_half_typed_line_costs_only_itself(self) -> None:
        client = self.ready()
        text = KERNEL.replace("dsl.store", "dsl.stor").replace("dsl.exp(result, source)", "dsl.exp(result, ")
        self.assertLessEqual({"unknown-operation", "unreadable-source"}, set(rules(client.open("untitled:1", text))))
        self.assertEqual(client.open(self.uri, "def plain(:\n"), [])
        self.assertEqual(client.open((self.folder / "notes.md").as_uri(), "[a](gone.md)\n", "markdown"), [])

    def test_wrappers_are_audited_by_the_profile(self) -> None:
        text = KERNEL + ("\nimport torch\n\ndef grow_wrapper(x):\n"
                         "    y = torch.empty_like(x)\n    grow[None, 1](x, y)\n    return y\n")
        self.assertEqual(rules(self.ready().open(self.uri, text)), ["host-alloc"])
        self.assertEqual(self.ready("--profile", "relaxed").open(self.uri, text), [])

    def test_pages_are_checked_against_each_others_unsaved_text(self) -> None:
        kb = self.shelf()
        client = self.ready()
        readme, target = kb / "README.md", kb / "constraints" / "vec.md"
        self.assertEqual(client.open(readme.as_uri(), readme.read_text(), "markdown"), [])
        linking = readme.read_text() + "\nSee [a](gone.md) and [b](constraints/vec.md#fresh).\n"
        found = client.change(readme.as_uri(), {"text": linking})
        self.assertEqual(rules(found), ["broken-link", "broken-anchor"])
        self.assertEqual(found[0]["range"]["start"]["line"], point_of(linking, "See [a]")["line"])
        client.notify("textDocument/didOpen",
                      {"textDocument": {"uri": target.as_uri(), "text": target.read_text() + "\n## Fresh\n"}})
        self.assertEqual(rules(client.diagnostics(readme.as_uri())), ["broken-link"])
        client.notify("textDocument/didClose", {"textDocument": {"uri": target.as_uri()}})
        self.assertEqual(rules(client.diagnostics(readme.as_uri())), ["broken-link", "broken-anchor"])

    def test_an_edit_to_a_sample_outdates_its_stamp(self) -> None:
        sample = self.shelf() / SOFTMAX
        client = self.ready()
        self.assertEqual(client.open(sample.as_uri(), sample.read_text()), [])
        found = client.change(sample.as_uri(), {"text": sample.read_text().replace("pl.exp(", "pl.expp(")})
        self.assertLessEqual({"stale-stamp", "unknown-operation"}, set(rules(found)))

    def test_any_request_is_answered_on_text_that_is_being_typed(self) -> None:
        client = self.ready()
        chance = random.Random(7)
        for _ in range(60):
            cut = chance.randrange(len(KERNEL))
            marked = KERNEL[:cut] + CURSOR + KERNEL[cut + chance.choice([0, 3, 20, len(KERNEL)]):]
            client.open(self.uri, marked.replace(CURSOR, chance.choice(["", "(", '"', "𝛼", "\r", "."])))
            params = {"textDocument": {"uri": self.uri}, "position": point_of(marked, CURSOR), "range": EVERYWHERE}
            for method in ["hover", "completion", "inlayHint", "codeAction", "definition"]:
                self.assertIn("result", client.request("textDocument/" + method, params), marked)
        self.assertEqual(client.notifications, [])


class Features(ServerTest):
    def test_hover_on_an_operation(self) -> None:
        client = self.ready()
        shown = self.ask(client, "hover", KERNEL.replace("dsl.load(source, x, [0, 0])", "dsl.lo‸ad(source, "))
        for part in ["pl.load(dst_tile, src_tensor, offsets, *, order=...", "tile (UB, L1); is written", "MTE2",
                     "one width", "illustrative", "_impl.py` (Validated)"]:
            self.assertIn(part, shown["contents"]["value"])
        self.assertEqual(shown["range"], {"start": point(12, 12), "end": point(12, 16)})
        self.assertIn("fp16", self.ask(client, "hover", KERNEL + "        vf.‸exp\n")["contents"]["value"])
        for other in ["other.lo‸ad()", "# dsl.lo‸ad", "'dsl.lo‸ad'", "\ndef f(dsl):\n    dsl.lo‸ad()"]:
            self.assertIsNone(self.ask(client, "hover", KERNEL + other), other)

    def test_hover_on_a_tile(self) -> None:
        client = self.ready()
        for plain, marked in [("sources =", "sou‸rces ="), ("sources.next", "‸sources.next"),
                              ("source =", "source‸ ="), ("load(source", "load(sou‸rce")]:
            shown = self.ask(client, "hover", KERNEL.replace(plain, marked))["contents"]["value"]
            for part in ["fp32 8×64 in UB", "2048", "`sources[1]`: 0x00800, mutex id 4"]:
                self.assertIn(part, shown)
        self.assertIsNone(self.ask(client, "hover", KERNEL.replace("source, x", "source, ‸x")))
        unplaced = KERNEL.replace("addrs=0", "addrs=elsewhere()").replace("sources =", "‸sources =")
        self.assertIn("does not settle", self.ask(client, "hover", unplaced)["contents"]["value"])

    def test_completion(self) -> None:
        client = self.ready()

        def offered(line: str) -> list[str]:
            marked = KERNEL.replace("dsl.exp(result, source)", line)
            return [item["label"] for item in self.ask(client, "completion", marked)]

        self.assertLessEqual({"load", "system", "DT_FP16", "MemorySpace"}, set(offered("dsl.‸")))
        self.assertIn("sync_src", offered("dsl.system.sy‸"))
        self.assertIn("Vec", offered("dsl.TileType(target_memory=dsl.MemorySpace.‸"))
        self.assertIn("add", offered("r = vf.‸"))
        self.assertEqual(offered("dsl.load(source, ‸")[:3], ["src_tensor=", "offsets=", "order="])
        self.assertEqual(offered("dsl.load(source, x, [0, f(1, 2)], or‸, tile_dims=[0])"), ["order=", "is_transpose="])
        for line in ["source.‸", "# dsl.‸", "dsl.load(source, x, [0, ‸", "print(‸", "dsl.load(source, 'a, ‸"]:
            self.assertEqual(offered(line), [], line)

    def test_hints_give_addresses_that_are_known(self) -> None:
        client = self.ready()

        def hints(text: str, where: Json) -> Json:
            client.open(self.uri, text)
            params = {"textDocument": {"uri": self.uri}, "range": where}
            given = client.request("textDocument/inlayHint", params)["result"]
            return [(each["position"], each["label"]) for each in given]

        first, second = (point(7, 71), "UB 0x00000..0x01000"), (point(8, 71), "UB 0x01000..0x01800")
        self.assertEqual(hints(KERNEL, EVERYWHERE), [first, second])
        self.assertEqual(hints(KERNEL, {"start": point(0, 0), "end": point(7, 99)}), [first])
        self.assertEqual(hints(KERNEL.replace("addrs=0", "addrs=elsewhere()"), EVERYWHERE), [second])

    def test_the_nearest_name_is_a_fix(self) -> None:
        client = self.ready()
        misspelt = KERNEL.replace("dsl.store", "dsl.stroe")
        self.assertEqual(self.only_action(client, misspelt, "`store`"), KERNEL)
        self.assertEqual(self.actions(client, misspelt, {"start": point(0, 0), "end": point(0, 0)}), [])
        self.assertEqual(self.actions(client, misspelt, only=["source"]), [])
        client = self.started()
        client.initialize({"workspace": {"workspaceEdit": {"documentChanges": True}}})
        (change,) = self.actions(client, misspelt, only=["quickfix"])[0]["edit"]["documentChanges"]
        self.assertEqual(change["textDocument"], {"uri": self.uri, "version": 0})

    def test_tiles_are_laid_out_again(self) -> None:
        client = self.ready()
        self.assertEqual(self.actions(client, KERNEL), [])
        grown = KERNEL.replace("shape=[8, 64]", "shape=[6, 128]")
        (action,) = self.actions(client, grown, triggerKind=2)
        self.assertEqual(rules(action["diagnostics"]), ["tile-overlap"])
        self.assertEqual(self.only_action(client, grown, "tiles of `grow`"), grown.replace("4096", "6144"))
        self.assertEqual(self.actions(client, grown, {"start": point(0, 0), "end": point(0, 0)}), [])
        loose = KERNEL.replace("4096", "8192")
        self.assertEqual(self.only_action(client, loose, "tiles of `grow`"), KERNEL)
        self.assertEqual(self.actions(client, loose, triggerKind=2), [])

    def scaffold(self, kernel: str, workspace: str) -> str:
        (self.folder / "grow.py").write_text(kernel)
        (self.folder / workspace).mkdir()
        self.kshelf("export", "./grow.py", "--scaffold", "--op", "grow", "--to", workspace)
        return (self.folder / workspace / "custom" / "grow" / "test_grow.py").read_text()

    def test_a_wrapper_is_regenerated_as_a_new_scaffold_would_have_it(self) -> None:
        def edited(text: str) -> str:
            loop = "for _ in dsl.range(dsl.get_block_idx(), 4, dsl.get_block_num()): dsl.store"
            return text.replace("DT_FP32", "DT_FP16").replace("dsl.store", loop)

        def wrapper_in(text: str) -> str:
            return text[text.index("def grow_wrapper"):text.index("def _todo")]

        client = self.ready()
        old = self.scaffold(KERNEL, "old")
        self.assertEqual(self.actions(client, old, only=["refactor"]), [])
        fresh = self.only_action(client, edited(old), "Regenerate `grow_wrapper`")
        self.assertEqual(wrapper_in(fresh), wrapper_in(self.scaffold(edited(KERNEL), "new")))
        needed = "from pypto_pro.runtime.platform import get_platform_info\n"
        self.assertIn(needed, fresh)
        self.assertEqual(fresh.replace(needed, "").replace(wrapper_in(fresh), wrapper_in(old)), edited(old))
        in_windows = self.only_action(client, edited(old).replace("\n", "\r\n"), "Regenerate")
        self.assertEqual(in_windows, fresh.replace("\n", "\r\n"))
        for other in [edited(old) + "def (", edited(old).replace("kshelf-end-of-export", "")]:
            self.assertNotIn("Regenerate", str(self.actions(client, other)))

    def test_an_origin_line_leads_to_its_sample(self) -> None:
        kb = self.shelf()
        export = self.kshelf("export", SOFTMAX, "--stdout", "--kb", str(kb))
        marked = export.replace("kshelf-origin", "kshelf-‸origin")
        client = self.ready("--kb", str(kb))
        found = self.ask(client, "definition", marked)
        self.assertEqual(found["uri"], (kb / SOFTMAX).as_uri())
        self.assertEqual(found["range"]["start"], point_of((kb / SOFTMAX).read_text(), "row_softmax_kernel(\n"))
        self.assertIsNone(self.ask(client, "definition", CURSOR + export))
        self.assertEqual(client.notifications, [])
        self.assertIsNone(self.ask(client, "definition", marked.replace("source=", "source=../kb/")))
        self.assertIn("has no ../kb/", client.notifications[0]["params"]["message"])

        built_in = self.ask(client, "definition", marked.replace("shelf=kb", "shelf=demo"))
        copy = Path(unquote(urlparse(built_in["uri"]).path))
        self.assertEqual(copy.read_text(), (DEMO / SOFTMAX).read_text())
        client.close()
        self.assertFalse(copy.exists())


if __name__ == "__main__":
    unittest.main()
