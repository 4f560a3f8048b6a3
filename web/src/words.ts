/** The page's own words, in the language that the build found in the spec. */

const ENGLISH = {
  actions: "Actions",
  again: "Play again",
  badSeed: "The seed in the address was not used: a seed is a whole number from 0 to 2^53 − 1.",
  broken: "This part cannot be shown.",
  cancel: "Cancel",
  cell: (row: number, column: number) => `Row ${row}, column ${column}`,
  close: "Close",
  confirm: "Confirm",
  download: "Download the old save",
  downloadLog: "Download the log",
  downloadSave: "Download the save",
  empty: "None",
  fileIsLog: "It is a game's log. Only a save can be opened.",
  fileTooLarge: "A save has at most 64 MB.",
  faulted: "The game hit an error",
  find: (count: number) => `${count} choices. Type to find one:`,
  help: "How to play",
  holdForAlt: "Hold, right-click or press Shift+Enter for the other move.",
  kept: "Your earlier save cannot be opened by this version, so a new game has begun. The save is kept.",
  log: "Log",
  logEmpty: "Nothing has happened yet.",
  lost: "Game over",
  no: "No",
  notNow: "You can't do that now.",
  notOpened: (file: string) => `${file} cannot be opened. Your game is as it was.`,
  openAsk: (step: number) => `Give up the game in progress for this save, at step ${step}?`,
  openSave: "Open a save",
  restart: "New game",
  restartAsk: "Give up this game and start a new one?",
  stale: "This game moved on in another tab. It is now up to date.",
  stuck: "No moves are left",
  unsaved: "This browser cannot save the game. You can play on, but closing the tab will lose it.",
  won: "You win!",
  yes: "Yes",
  yourMove: "Your move.",
};

const CHINESE: typeof ENGLISH = {
  actions: "行动",
  again: "再玩一局",
  badSeed: "地址中的种子未被采用：种子应为 0 到 2^53 − 1 之间的整数。",
  broken: "这部分无法显示。",
  cancel: "取消",
  cell: (row, column) => `第 ${row} 行，第 ${column} 列`,
  close: "关闭",
  confirm: "确定",
  download: "下载旧存档",
  downloadLog: "下载对局记录",
  downloadSave: "下载存档",
  empty: "无",
  fileIsLog: "这是对局记录，只有存档才能打开。",
  fileTooLarge: "存档不能超过 64 MB。",
  faulted: "游戏出错了",
  find: (count) => `共 ${count} 个选项，输入以查找：`,
  help: "玩法",
  holdForAlt: "长按、右键或按 Shift+Enter 执行另一种操作。",
  kept: "当前版本无法打开之前的存档，已开始新的一局。旧存档仍然保留。",
  log: "记录",
  logEmpty: "还没有记录。",
  lost: "游戏结束",
  no: "否",
  notNow: "现在不能这样做。",
  notOpened: (file) => `无法打开 ${file}，当前游戏没有改变。`,
  openAsk: (step) => `放弃正在进行的游戏，改用这份存档（第 ${step} 步）？`,
  openSave: "打开存档",
  restart: "新游戏",
  restartAsk: "放弃本局并重新开始？",
  stale: "游戏已在另一个标签页继续，现已同步。",
  stuck: "已无可用的行动",
  unsaved: "浏览器无法保存进度。可以继续玩，但关闭标签页后进度会丢失。",
  won: "你赢了！",
  yes: "是",
  yourMove: "轮到你了。",
};

export const words = document.documentElement.lang === "zh" ? CHINESE : ENGLISH;

/** A name as a player would read it: `playerHp` gives "Player HP", `fire_ball` "Fire ball". */
export function humanize(name: string): string {
  const spaced = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .replace(/_+/g, " ")
    .trim()
    .toLowerCase()
    .replace(/\b(hp|mp|xp|ap|ai)\b/g, (short) => short.toUpperCase());
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}
