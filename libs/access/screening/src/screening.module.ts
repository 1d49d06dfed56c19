import { DirectoryModule } from '#context/directory';
import { PolicyModule } from '#context/policy';
import { TasksModule } from '#context/tasks';
import { Feature } from '#core/features';
import { Settings } from '#core/settings';
import { LabelItemHandler, ReviewLabelHandler } from './commands/labels.js';
import { DeclareGivenValuesHandler, ScreenOutputHandler } from './commands/output.js';
import { itemSlice, labelItem, reviewLabel } from './domain/labelling.js';
import { SCREENING_POLICY } from './domain/policy.js';
import { screenOutput } from './domain/verdict.js';
import { TaskFingerprints } from './fingerprints/task-fingerprints.js';
import { ForgetTasksJob } from './jobs.js';
import { modelEnvironment, openModel } from './model/configured-model.js';
import { LocalModel } from './model/local-model.js';
import { Labels } from './queries/labels.js';
import { reviewQueueProjection } from './read-models/review-queue.js';

@Feature({
  imports: [DirectoryModule, PolicyModule, TasksModule],
  slices: [itemSlice],
  deciders: [labelItem, reviewLabel, screenOutput],
  projections: [reviewQueueProjection],
  jobs: [ForgetTasksJob],
  policies: [SCREENING_POLICY],
  purgers: [TaskFingerprints],
  handlers: [ScreenOutputHandler, DeclareGivenValuesHandler, LabelItemHandler, ReviewLabelHandler],
  providers: [
    {
      provide: LocalModel,
      inject: [Settings],
      useFactory: (settings: Settings) => openModel(settings.parse(modelEnvironment), settings.values.DATA_DIR),
    },
    TaskFingerprints,
    Labels,
  ],
  exports: [Labels, LocalModel, TaskFingerprints],
})
export class ScreeningModule {}
