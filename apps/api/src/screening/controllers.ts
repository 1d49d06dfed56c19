import type { Type } from '@nestjs/common';
import { LabelsController } from './labels.controller.js';
import { OutputController } from './output.controller.js';
import { ScreeningPolicyController } from './policy.controller.js';

export const SCREENING_CONTROLLERS: Type[] = [OutputController, LabelsController, ScreeningPolicyController];
