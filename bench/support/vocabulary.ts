import { seededRandom } from "./random.js";

/** Words in order of frequency: real ones first, then a long tail of made-up ones. */
export interface Vocabulary {
  grammar: string[];
  terms: string[];
  space: string;
  stop: string;
}

const TAIL = 30_000;
const words = (text: string): string[] => text.split(/\s+/);

const ENGLISH_GRAMMAR = words("the a to in of for is and with on when before after not must use never only from by if");
const ENGLISH_TERMS = words(`test build request cache service file user release queue database retry error branch config
  deploy schema migration client server timeout job log module order payment index worker session token event version
  package query table lock message route handler limit batch record upload report account invoice refund flag metric
  alert backup cluster container image script fixture review merge commit header response stream buffer thread pool
  locale currency address search filter page form button layout theme font key role policy audit export import webhook
  run write read check keep send store load parse validate rotate restart publish render close open return fail`);
const SYLLABLES = words(`ba be co con da de di en fa fi ga gra in ka la le li lo ma me mi mo na ne no or pa per pi pro
  ra re ri ro sa se si sta ta ter ti to tra un va ver vi zo`);

const CHINESE_GRAMMAR = words("的 在 要 和 时 先 再 不要 必须 使用 之后 之前 通过 如果 只 把");
const CHINESE_TERMS =
  words(`测试 构建 请求 缓存 服务 文件 用户 发布 队列 数据库 重试 错误 分支 配置 部署 迁移 客户端 超时 任务 日志
  模块 订单 支付 索引 会话 事件 版本 依赖 查询 消息 路由 接口 上传 报表 账户 发票 退款 指标 告警 备份 集群 容器 镜像 脚本 评审 合并
  提交 响应 线程 货币 地址 搜索 页面 表单 按钮 权限 审计 导出 导入 运行 写入 读取 检查 保留 发送 加载 解析 校验 重启 关闭 返回`);
const CHARACTERS = [
  ...new Set(`${CHINESE_TERMS.join("")}仓库流量网关节点证书域名模板组件样式状态边界窗口周期容量额度渠道商品库存物流`),
];

function withTail(terms: string[], parts: string[], lengths: number[]): string[] {
  const random = seededRandom(1);
  const all = new Set(terms);
  while (all.size < TAIL) all.add(Array.from({ length: random.pick(lengths) }, () => random.pick(parts)).join(""));
  return [...all];
}

export const ENGLISH: Vocabulary = {
  grammar: ENGLISH_GRAMMAR,
  terms: withTail(ENGLISH_TERMS, SYLLABLES, [2, 3, 3, 4]),
  space: " ",
  stop: ". ",
};

export const CHINESE: Vocabulary = {
  grammar: CHINESE_GRAMMAR,
  terms: withTail(CHINESE_TERMS, CHARACTERS, [2, 2, 2, 3]),
  space: "",
  stop: "。",
};
