import Sequencer from '@jest/test-sequencer';

const isSimulation = ({ path }) => Number(/[\\/]test[\\/]simulation[\\/]/.test(path));

/** On a first run Jest starts with the largest files, but the simulation's are small and take the longest. */
export default class SimulationFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => isSimulation(other) - isSimulation(one));
  }
}
