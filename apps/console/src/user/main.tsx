import '@mantine/core/styles/baseline.css';
import '@mantine/core/styles/default-css-variables.css';
import '@mantine/core/styles/global.css';
import '@mantine/core/styles/UnstyledButton.css';
import '@mantine/core/styles/Button.css';
import '@mantine/core/styles/Loader.css';
import '@mantine/core/styles/Input.css';
import '@mantine/core/styles/InlineInput.css';
import '@mantine/core/styles/Checkbox.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { Route, Switch } from 'wouter';
import { mount } from '../shared/mount.js';
import { Loading } from '../shared/states.js';
import { Approval } from './approval/approval.js';
import { StepUpProvider } from './factors/step-up.js';
import { Frame } from './frame.js';
import { queries } from './kit/api.js';
import './user.css';

// Loaded apart, so that someone who has only come to answer waits for none of it.
const MyAgents = lazy(async () => ({ default: (await import('./me/my-agents.js')).MyAgents }));

mount(
  <QueryClientProvider client={queries}>
    <Frame>
      <StepUpProvider>
        <Suspense fallback={<Loading />}>
          <Switch>
            <Route path="/approve/:id">{({ id }) => <Approval key={id} id={id} />}</Route>
            <Route component={MyAgents} />
          </Switch>
        </Suspense>
      </StepUpProvider>
    </Frame>
  </QueryClientProvider>,
);
