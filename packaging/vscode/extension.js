// Starts `kshelf lsp`, and starts it afresh when its settings change.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const documentSelector = [
  { scheme: "file", language: "python" },
  { scheme: "untitled", language: "python" },
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/{*.asc,topology-map.json}" },
];

let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("kernelShelf");
  const server = { command: settings.get("program"), args: ["lsp", ...settings.get("arguments")] };
  client = new LanguageClient("kernelShelf", "Kernel Shelf", server, { documentSelector });
  // The client shows why a start failed. The extension stays active, so that a corrected setting takes effect.
  await client.start().catch(() => {});
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

async function activate(context) {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("kernelShelf")) await deactivate().then(start);
    }),
  );
  await start();
}

module.exports = { activate, deactivate };
