import { DirectoryModule } from '#context/directory';
import { PolicyModule } from '#context/policy';
import { TasksModule } from '#context/tasks';
import { Feature } from '#core/features';
import { Settings } from '#core/settings';
import { itemSlice, labelItem, reviewLabel } from './domain/labelling.js';
import { SCREENING_POLICY } from './domain/policy.js';
import { screenOutput } from './domain/verdict.js';
import { ForgetTasksJob, TaskMemory } from './given/task-memory.js';
import { Labels } from './labels/labels.js';
import { reviewQueueProjection } from './labels/review-queue.js';
import { modelEnvironment, openModel } from './model/configured-model.js';
import { LocalModel } from './model/local-model.js';
import { OutputGate } from './output-gate.js';

@Feature({
  imports: [DirectoryModule, PolicyModule, TasksModule],
  slices: [itemSlice],
  deciders: [labelItem, reviewLabel, screenOutput],
  projections: [reviewQueueProjection],
  jobs: [ForgetTasksJob],
  policies: [SCREENING_POLICY],
  purgers: [TaskMemory],
  providers: [
    {
      provide: LocalModel,
      inject: [Settings],
      useFactory: (settings: Settings) => openModel(settings.parse(modelEnvironment), settings.values.DATA_DIR),
    },
    TaskMemory,
    OutputGate,
    Labels,
  ],
  exports: [Labels, LocalModel, OutputGate, TaskMemory],
})
export class ScreeningModule {}
