import '@mantine/core/styles/baseline.css';
import '@mantine/core/styles/default-css-variables.css';
import '@mantine/core/styles/global.css';
import '@mantine/core/styles/UnstyledButton.css';
import '@mantine/core/styles/Button.css';
import '@mantine/core/styles/Loader.css';
import { messages } from '../shared/language.js';
import { mount } from '../shared/mount.js';
import { Empty } from '../shared/states.js';

const t = messages({
  en: { title: 'Answer this in your app', hint: 'Opening this link approved nothing.' },
  zh: { title: '请在应用中处理', hint: '打开此链接不代表同意任何操作。' },
});

mount(<Empty title={t.title} hint={t.hint} />);
