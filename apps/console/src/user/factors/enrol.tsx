import '@mantine/core/styles/QRCode.css';
import { Button, QRCode } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Fingerprint } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Schemas } from '#client';
import { api, hasCode } from '../kit/api.js';
import { Fault, Objection } from '../kit/faults.js';
import { Form } from '../kit/parts.js';
import { HostLogin } from '../sign-in.js';
import { checkedCode, checkedPin, CodeInput, PinInput } from './inputs.js';
import { canUsePasskeys, createPasskey } from './passkeys.js';
import { t } from './words.js';

export type NewFactor = Omit<Schemas['FactorEnrolment'], 'factor'>;

interface EnrolProps {
  methods: Schemas['SignInMethods'];
  /** Something waits for the factor, and a new PIN confirms it straight away. */
  confirms?: boolean;
  save: (wanted: NewFactor) => Promise<unknown>;
}

/** Lets the user choose a factor and set it up. */
export function Enrol({ methods, confirms = false, save }: EnrolProps): ReactElement {
  const [chosen, choose] = useState<'pin' | Schemas['AuthenticatorSetup']>();
  const step = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const go = (to: typeof chosen): void => {
    step.reset();
    choose(to);
  };
  if (hasCode(step.error, 'fresh_session_required')) {
    return (
      <>
        <Fault error={step.error} />
        <HostLogin methods={methods} />
      </>
    );
  }
  if (chosen === undefined) {
    return (
      <>
        {canUsePasskeys(methods) && <p className="hint">{t.aboutPasskeys}</p>}
        <Fault error={step.error} />
        {canUsePasskeys(methods) && (
          <Button
            size="md"
            leftSection={<Fingerprint size={20} />}
            loading={step.isPending}
            onClick={() => step.mutate(async () => save(await createPasskey()))}
          >
            {t.add.passkey}
          </Button>
        )}
        <Button size="md" variant="default" onClick={() => go('pin')}>
          {t.add.pin}
        </Button>
        <Button size="md" variant="default" onClick={() => step.mutate(() => api.beginTotp().then(choose))}>
          {t.add.totp}
        </Button>
      </>
    );
  }
  return (
    <Form onSubmit={(field) => step.mutate(() => save(factorFrom(chosen, field)))}>
      {chosen === 'pin' ? <NewPin /> : <Authenticator setup={chosen} />}
      <Fault error={step.error} />
      <Button type="submit" size="md" loading={step.isPending}>
        {chosen !== 'pin' ? t.link : confirms ? t.savePinAndConfirm : t.savePin}
      </Button>
      <Button variant="subtle" onClick={() => go(undefined)}>
        {t.back}
      </Button>
    </Form>
  );
}

function factorFrom(chosen: 'pin' | Schemas['AuthenticatorSetup'], field: (name: string) => string): NewFactor {
  if (chosen !== 'pin') return { type: 'totp', setup: chosen.setup, code: checkedCode(field('code')) };
  const pin = checkedPin(field('pin'));
  if (pin !== field('again')) throw new Objection(t.pinsDiffer);
  return { type: 'pin', pin };
}

function NewPin(): ReactElement {
  return (
    <>
      <PinInput name="pin" label={t.newPin} description={t.pinDigits} autoFocus />
      <PinInput name="again" label={t.repeatPin} />
    </>
  );
}

function Authenticator({ setup: { uri, secret } }: { setup: Schemas['AuthenticatorSetup'] }): ReactElement {
  return (
    <>
      <div className="authenticator">
        <p className="hint">{t.scan}</p>
        <QRCode value={uri} size={168} aria-label={t.qr} />
        <code>{secret.replace(/.{4}(?=.)/g, '$& ')}</code>
        <a href={uri}>{t.openApp}</a>
      </div>
      <CodeInput />
    </>
  );
}
