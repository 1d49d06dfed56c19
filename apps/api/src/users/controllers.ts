import type { Type } from '@nestjs/common';
import { FactorResetsController } from './factor-resets.controller.js';
import { FactorsController } from './factors.controller.js';
import { PasskeysController } from './passkeys.controller.js';
import { StaffSignInController } from './staff-sign-in.controller.js';
import { UserSignInController } from './user-sign-in.controller.js';
import { UsersController } from './users.controller.js';

export const USER_CONTROLLERS: Type[] = [
  UsersController,
  FactorsController,
  PasskeysController,
  FactorResetsController,
  UserSignInController,
  StaffSignInController,
];
