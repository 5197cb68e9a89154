import { Memo } from '../core/memo';
import type { Declared } from '../core/sets/declared';
import { chooseApplier, planApply } from '../core/tools/choose';
import type { Plan, ToolName } from '../core/tools/plan';
import { toolOf } from '../core/tools/registry';
import type { ToolRecords } from '../core/tools/records';
import type { PlanInput } from '../core/tools/tool';
import type { Tools } from '../tools';

/** How objects will be applied, given what their tools keep in one cluster. Equal inputs give the same plan. */
export class Plans {
  private readonly chosen = new Memo<ToolName>();
  private readonly plans = new Memo<Plan>();

  constructor(private readonly tools: Tools) {}

  /** `ofSet` are the records of the object's set, which outrank what its marks lead to. */
  async of(question: Omit<PlanInput, 'records'>, declared: Declared, ofSet?: ToolRecords): Promise<Plan> {
    const { manifest, live, shape, choice, declaredSet, usual } = question;
    const input = { ...question, records: await this.tools.recordsOf(manifest, live, choice, ofSet) };
    const args = [live, shape, JSON.stringify([choice, declaredSet, usual])];
    const tool = this.chosen.get(manifest, [...args, input.records], () => {
      return toolOf(chooseApplier(input).choice.applier).name;
    });
    const records = await this.tools.refine(tool, input, declared);
    return this.plans.get(manifest, [...args, records], () => planApply({ ...input, records }));
  }
}
