const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration("playspec").get("path");
  // A sheet is saved by another program, so the server hears of it only through this.
  const files = vscode.workspace.createFileSystemWatcher("**/*.{play,json,csv,tsv,xlsx}");
  context.subscriptions.push(files);
  client = new LanguageClient(
    "playspec",
    "playspec",
    { command, args: ["lsp"] },
    {
      documentSelector: ["play", "json"].map((language) => ({ scheme: "file", language })),
      synchronize: { fileEvents: files },
    },
  );
  try {
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(
      `Could not start "${command} lsp" (${error.message ?? error}). Install playspec, or set playspec.path.`,
    );
  }
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
