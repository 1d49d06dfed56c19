import '@mantine/core/styles.css';
import { mount } from '../shared/mount.js';
import { Empty } from '../shared/states.js';

mount(<Empty title="Countersign" />);
